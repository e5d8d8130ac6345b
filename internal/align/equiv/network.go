package equiv

import (
	"net"
	"net/netip"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/idna"

	"github.com/tfsift/tfsift/model"
)

const (
	maxDNSLength = 300 // a name, and the numbers that stand before it in a record
	txtPiece     = 255
)

var (
	dnsFormat    = regexp.MustCompile(`^(\d+ )*[\pL\d_*@-]+(\.[\pL\d_*-]+)*\.?$`)
	domainEnding = regexp.MustCompile(`\.[a-z][a-z\d-]+$`)
	octalEscape  = regexp.MustCompile(`\\[0-3][0-7][0-7]`)
	txtString    = regexp.MustCompile(`^"((?:[^"\\]|\\.)*)" *`)
	caaFormat    = regexp.MustCompile(`^\d+ (issue|issuewild|iodef) ("[^"]*"|[^" ;]+)$`)
	portsFormat  = regexp.MustCompile(`^(\d+)(?:[-:/](\d+))?$`)
	urlFormat    = regexp.MustCompile(`^((?i:https?)://[\w.-]+)(:\d+)?([/?#]\S*)?$`)
	emailFormat  = regexp.MustCompile(`^[\w.+'-]+@[\w-]+(\.[\w-]+)*\.[A-Za-z]{2,}$`)
	dnFormat     = regexp.MustCompile(`^(?i:(cn|ou|dc|o|c|l|st|uid) *=[^,=\\"\n]+(, *|$)){2,}$`)
	dnSeparator  = regexp.MustCompile(` *([,=]) *`)
)

func parseRange(text string) (netip.Prefix, bool) {
	// The parser's error quotes all of the text, which may be a large document.
	const longest = 128
	if len(text) > longest {
		return netip.Prefix{}, false
	}
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") && strings.Contains(text, ":") {
		text = text[1 : len(text)-1]
	}
	if address, mask, found := strings.Cut(text, " "); found {
		length, bits := net.IPMask(net.ParseIP(mask).To4()).Size()
		prefix, err := netip.ParsePrefix(address + "/" + strconv.Itoa(length))
		return prefix, err == nil && bits == prefix.Addr().BitLen()
	}
	if address, err := netip.ParseAddr(text); err == nil {
		return netip.PrefixFrom(address, address.BitLen()), address.Zone() == ""
	}
	prefix, err := netip.ParsePrefix(text)
	return prefix, err == nil
}

func ipRange(text, _ string) (string, bool) {
	prefix, ok := parseRange(text)
	return prefix.String(), ok
}

func maskedRange(text, _ string) (string, bool) {
	prefix, ok := parseRange(text)
	return prefix.Masked().String(), ok
}

func macAddress(text, _ string) (string, bool) {
	address, err := net.ParseMAC(text)
	return address.String(), err == nil
}

func portRange(text, _ string) (string, bool) {
	parts := portsFormat.FindStringSubmatch(text)
	switch {
	case parts == nil:
		return "", false
	case parts[2] == "" || parts[2] == parts[1]:
		return parts[1], true
	}
	return parts[1] + "-" + parts[2], true
}

// dnsName also reads the data of an MX or SRV record, which has numbers before the name.
func dnsName(text, _ string) (string, bool) {
	if len(text) > maxDNSLength {
		return "", false
	}
	text = octalEscape.ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseUint(escape[1:], 8, 8)
		if code == '.' {
			return escape // a dot within a label
		}
		return string(rune(code))
	})
	if !dnsFormat.MatchString(text) {
		return "", false
	}
	name, err := idna.Punycode.ToASCII(foldCase(strings.TrimSuffix(text, ".")))
	return name, err == nil
}

// sameDNSName is not sure of Punycode, which some servers do not convert to.
func sameDNSName(p pair) Strength {
	isPunycode := func(v model.Value) bool { return strings.Contains(foldCase(v.Reveal()), "xn--") }
	strength := inOneForm(dnsName)(p)
	if isPunycode(p.stored) != isPunycode(p.asked) {
		return min(strength, unproven)
	}
	return strength
}

func rootDot(stored, asked, _ string) Strength {
	if !strings.HasSuffix(stored, ".") && !strings.HasSuffix(asked, ".") {
		return Different
	}
	a, _ := dnsName(stored, "")
	b, _ := dnsName(asked, "")
	return provenIf(a == b && domainEnding.MatchString(a))
}

func relativeName(stored, asked, _ string) Strength {
	full, _ := dnsName(stored, "")
	short, ok := dnsName(asked, "")
	zone, found := strings.CutPrefix(full, short+".")
	return likelyIf(ok && !strings.HasSuffix(asked, ".") && found && domainEnding.MatchString(zone))
}

func sameTXT(stored, asked, form string) Strength {
	a, storedStrength := txtData(stored, form == "bare")
	b, askedStrength := txtData(asked, form == "bare")
	return min(storedStrength, askedStrength, provenIf(a == b))
}

// txtData joins a TXT record's strings. A cut that length did not force may mean something to the record's reader.
func txtData(text string, bare bool) (string, Strength) {
	if !strings.HasPrefix(text, `"`) {
		if !bare && strings.ContainsAny(text, " ;") {
			return "", Different
		}
		text = `"` + text + `"`
	}
	var data strings.Builder
	for strength := Proven; ; {
		piece := txtString.FindStringSubmatch(text)
		if piece == nil {
			return "", Different
		}
		data.WriteString(piece[1])
		if text = text[len(piece[0]):]; text == "" {
			return data.String(), strength
		}
		if len(piece[1]) != txtPiece {
			strength = Likely
		}
	}
}

func caaRecord(text, _ string) (string, bool) {
	return strings.ReplaceAll(text, `"`, ""), caaFormat.MatchString(text)
}

func webAddress(text, _ string) (string, bool) {
	parts := urlFormat.FindStringSubmatch(text)
	if parts == nil {
		return "", false
	}
	host, port := foldCase(parts[1]), parts[2]
	defaultPort := ":80"
	if strings.HasPrefix(host, "https") {
		defaultPort = ":443"
	}
	if port == defaultPort {
		port = ""
	}
	return host + port + "/" + strings.TrimPrefix(parts[3], "/"), true
}

func emailAddress(text, _ string) (string, bool) {
	// Google writes a member as user:address.
	kind, address, typed := strings.Cut(text, ":")
	if !typed {
		kind, address = "", text
	}
	isOtherPrefix := typed && !labelFormat.MatchString(kind)
	if isOtherPrefix || !emailFormat.MatchString(address) {
		return "", false
	}
	return kind + ":" + foldCase(address), true
}

func distinguishedName(text, _ string) (string, bool) {
	if !dnFormat.MatchString(text) {
		return "", false
	}
	return foldCase(dnSeparator.ReplaceAllString(text, "$1")), true
}
