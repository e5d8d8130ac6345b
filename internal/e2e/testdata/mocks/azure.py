"""Just enough of Azure Resource Manager for azurerm: metadata, a token, and resources stored by id. Every write is done at once.

Server behaviours: subnets and security rules show in their parent; a delegation's actions are Azure's own;
a scale set's password and a connection's key are never returned; a template deployment writes its resources.
PUT /mock/policy {"tags": {...}} is a Modify policy: it adds those tags to each later write. GET /mock/writes lists the provider's writes.

Usage: azure.py PORT URL. It serves plain HTTP on PORT, behind a TLS proxy at URL.
"""
import base64, copy, json, sys, threading, time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

URL, TENANT = sys.argv[2], "00000000-0000-0000-0000-00000000000a"
db, writes, policy, lock = {}, [], {}, threading.Lock()
SUFFIXES = """azureDataLakeStoreFileSystem acrLoginServer sqlServerHostname azureDataLakeAnalyticsCatalogAndJob keyVaultDns storage
    azureFrontDoorEndpointSuffix storageSyncEndpointSuffix mhsmDns mysqlServerEndpoint postgresqlServerEndpoint
    mariadbServerEndpoint synapseAnalytics attestationEndpoint""".split()
ENDPOINTS = """portal media graphAudience graph batch resourceManager vmImageAliasDoc activeDirectoryDataLake sqlManagement gallery
    microsoftGraphResourceId appInsightsResourceId appInsightsTelemetryChannelResourceId attestationResourceId
    synapseAnalyticsResourceId logAnalyticsResourceId ossrDbmsResourceId""".split()
METADATA = {"name": "Mock", **dict.fromkeys(ENDPOINTS, URL), "suffixes": dict.fromkeys(SUFFIXES, "127.0.0.1"),
            "authentication": {"loginEndpoint": URL, "audiences": [URL], "tenant": "common", "identityProvider": "AAD"}}
INLINE = {"virtualnetworks": "subnets", "networksecuritygroups": "securityRules"}
SUBNET = "Microsoft.Network/virtualNetworks/subnets/"
ACTIONS = {"Microsoft.ContainerInstance/containerGroups": [SUBNET + "action"], "Microsoft.Web/serverFarms": [SUBNET + "action"]}


def token():
    claims = {"aud": URL, "tid": TENANT, "oid": "00000000-0000-0000-0000-00000000000b", "appid": "00000000-0000-0000-0000-00000000000c",
              "exp": int(time.time()) + 86400}
    parts = [base64.urlsafe_b64encode(json.dumps(p).encode()).decode().rstrip("=") for p in ({"alg": "none"}, claims)]
    return {"token_type": "Bearer", "expires_in": 86400, "access_token": ".".join(parts) + ".mock"}


def merge(old, new):
    """PATCH: objects merge, but tags and lists are replaced whole."""
    if not (isinstance(old, dict) and isinstance(new, dict)): return new
    return {**old, **{k: v if k == "tags" else merge(old.get(k), v) for k, v in new.items()}}


def children(rid):
    return [o for k, o in db.items() if k.rpartition("/")[0] == rid.lower()]


def store(rid, o):
    kind = rid.split("/")[-2].lower()
    o.update(id=rid, name=rid.split("/")[-1])
    p = o.setdefault("properties", {})
    p["provisioningState"] = "Succeeded"
    if "location" in o:
        o["location"] = o["location"].lower().replace(" ", "")
        if policy.get("tags"): o["tags"] = {**policy["tags"], **(o.get("tags") or {})}
    if kind in INLINE:  # the parent's list replaces its children
        for c in children(f"{rid}/{INLINE[kind]}"): del db[c["id"].lower()]
        for c in p.pop(INLINE[kind], None) or []: store(f"{rid}/{INLINE[kind]}/{c['name']}", c)
    if kind == "subnets":
        for d in p.get("delegations") or []:
            d["properties"]["actions"] = ACTIONS.get(d["properties"]["serviceName"], [SUBNET + "join/action"])
    if kind == "securityrules":
        for k in ("sourcePortRanges", "destinationPortRanges", "sourceAddressPrefixes", "destinationAddressPrefixes"): p.setdefault(k, [])
    if kind == "virtualmachinescalesets":
        if not any((p.get("additionalCapabilities") or {}).values()): p.pop("additionalCapabilities", None)
        p["uniqueId"] = "00000000-0000-0000-0000-00000000000d"
        p.setdefault("singlePlacementGroup", True); p.setdefault("platformFaultDomainCount", 5)
        for k in ("adminPassword", "customData"): p["virtualMachineProfile"].get("osProfile", {}).pop(k, None)
    if kind == "workflows":
        p.setdefault("state", "Enabled"); p.setdefault("parameters", {})
        p["definition"]["parameters"] = p["definition"].get("parameters") or {}
        p["accessEndpoint"] = f"{URL}/workflows/{o['name']}"
        p["endpointsConfiguration"] = {k: {"outgoingIpAddresses": [{"address": "192.0.2.1"}], "accessEndpointIpAddresses": [{"address": "192.0.2.2"}]}
                                       for k in ("workflow", "connector")}
    if kind == "connections":  # secrets are never returned; received is the mock's own, for a test to see what was sent
        o["received"] = sent = p.pop("parameterValues", None) or o.get("received") or {}
        p["nonSecretParameterValues"] = {k: v for k, v in sent.items() if k not in ("accessKey", "connectionString")}
    if kind == "deployments":  # literal templates only; one without tags leaves them
        for r in copy.deepcopy(p["template"]["resources"]):
            target = f"{rid.split('/providers/')[0]}/providers/{r['type']}/{r['name']}"
            store(target, {"tags": db.get(target.lower(), {}).get("tags"), **r})
        p["outputResources"] = []; p["providers"] = []
    db[rid.lower()] = o
    return o


def read(rid):
    o = copy.deepcopy(db[rid.lower()])
    if key := INLINE.get(rid.split("/")[-2].lower()): o["properties"][key] = copy.deepcopy(children(f"{rid}/{key}"))
    return o


def answer(method, path, body, agent):
    if path == "/metadata/endpoints": return 200, METADATA
    if path.endswith("/token"): return 200, token()
    if path == "/mock/done": return 200, {"status": "Succeeded"}
    if path == "/mock/writes": return 200, writes
    if path == "/mock/policy": policy.clear(); policy.update(body); return 200, policy
    if method != "GET" and "terraform" in agent.lower(): writes.append(f"{method} {'/'.join(path.split('/')[-2:])}")
    if method == "POST" and path.endswith("/exportTemplate"):
        return 200, {"template": db[path.rpartition("/")[0].lower()]["properties"]["template"]}
    if method == "POST": return 200, {}
    if method == "PUT": store(path, body); return 200, read(path)
    if path.count("/") % 2: return 200, {"value": children(path)}
    if path.lower() not in db: return 404, {"error": {"code": "ResourceNotFound", "message": path}}
    if method == "PATCH": store(db[path.lower()]["id"], merge(read(path), body))
    if method == "DELETE":
        for k in [k for k in db if (k + "/").startswith(path.lower() + "/")]: del db[k]
        return 200, {}
    return 200, read(path)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def serve(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        body = json.loads(raw) if raw[:1] == b"{" else {}
        path = "/" + unquote(urlsplit(self.path).path).strip("/")
        with lock: code, reply = answer(self.command, path, body, self.headers.get("User-Agent", ""))
        data = json.dumps(reply).encode()
        self.send_response(code)
        self.send_header("Content-Type", "application/json"); self.send_header("Content-Length", str(len(data)))
        self.send_header("Retry-After", "0")
        # Without an operation to poll, the SDK sleeps ten seconds after each write.
        if self.command != "GET": self.send_header("Azure-AsyncOperation", URL + "/mock/done")
        self.end_headers(); self.wfile.write(data)
    do_GET = do_PUT = do_PATCH = do_POST = do_DELETE = serve


ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
