"""Just enough of the Docker Engine API to create and replace a docker_container: each create has a new id, and a name is taken once.
Like dockerd, inspect gives Image as the image id and fills in the image's command and environment. Runs nothing.

Usage: docker.py PORT
"""
import hashlib, itertools, re, sys
from flask import Flask, request, jsonify
app, boxes, serial = Flask(__name__), {}, itertools.count(1)
sha = lambda s: hashlib.sha256(s.encode()).hexdigest()
IMAGES = [{"Id": "sha256:" + sha(t), "RepoTags": [t], "RepoDigests": [], "Config": {"Cmd": ["serve"], "Env": ["PATH=/usr/bin"]}}
          for t in ("app:v2.20.2", "app:v2.20.3")]
image = lambda n: next((i for i in IMAGES if n == i["Id"] or n in i["RepoTags"]), None)
box = lambda n: boxes.get(n) or next((b for b in boxes.values() if b["Name"] == "/" + n), None)
@app.after_request
def version(r): r.headers["Api-Version"] = "1.44"; return r
@app.route("/<path:p>", methods=["GET", "HEAD", "POST", "DELETE"])
def api(p):
    p = re.sub(r"^v[\d.]+/", "", p); part = p.split("/")
    if p == "_ping": return "OK"
    if p in ("version", "info"): return {"ApiVersion": "1.44", "Version": "25.0.0"}
    if p == "images/json": return jsonify(IMAGES)
    if part[0] == "images": return image("/".join(part[1:-1])) or ({"message": "No such image"}, 404)
    if p == "containers/json": return jsonify([{"Id": i, "Names": [b["Name"]]} for i, b in boxes.items()])
    if p == "containers/create":
        c = request.json; name = request.args["name"]; host = c.pop("HostConfig"); n = next(serial); i = sha(f"{name}{n}"); img = image(c["Image"])
        if box(name): return {"message": f"Conflict. The container name /{name} is already in use"}, 409
        c.update(Hostname=c.get("Hostname") or i[:12], Cmd=c.get("Cmd") or img["Config"]["Cmd"], Env=(c.get("Env") or []) + img["Config"]["Env"])
        host.update(LogConfig={"Type": "json-file", "Config": {}}, Runtime="runc", IpcMode="private", ShmSize=64 << 20)
        boxes[i] = {"Id": i, "Name": "/" + name, "Image": img["Id"], "Config": c, "HostConfig": host, "Mounts": [],
                    "State": {"Running": False, "Status": "created", "StartedAt": "2026-01-01T00:00:00Z", "FinishedAt": "0001-01-01T00:00:00Z"},
                    "NetworkSettings": {"Ports": {}, "Networks": {"bridge": {"IPAddress": f"172.17.0.{n + 1}", "IPPrefixLen": 16, "Gateway": "172.17.0.1"}}}}
        return {"Id": i}, 201
    if part[0] == "containers":
        b = box(part[1])
        if not b: return {"message": "No such container: " + part[1]}, 404
        if request.method == "DELETE": del boxes[b["Id"]]
        if part[-1] == "json": return b
        if part[-1] == "start": b["State"].update(Running=True, Status="running")
        if part[-1] in ("stop", "kill"): b["State"].update(Running=False, Status="exited")
        if part[-1] == "wait": return {"StatusCode": 0}
        if part[-1] == "update": b["HostConfig"].update({k: v for k, v in request.json.items() if v}); return {}
    return "", 204
app.run("127.0.0.1", int(sys.argv[1]))
