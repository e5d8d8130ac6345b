package equiv

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

var (
	azureFormat = regexp.MustCompile(`^/?(?i:subscriptions/[^/\s]+|providers/microsoft\.\w+)(/[^\n?]*)?$`)
	googleHost  = regexp.MustCompile(`^(https:)?//(www\.googleapis\.com/\w+|[\w-]+\.googleapis\.com(/compute)?)(/(v\d\w*|beta|alpha))?/`)
	googlePath  = regexp.MustCompile(`^(projects|organizations|folders|billingAccounts)/[^/\s]+`)
	arnFormat   = regexp.MustCompile(`^arn:aws[\w-]*:[\w-]+:[\w-]*:\w*:(.+)$`)
	rootARN     = regexp.MustCompile(`^arn:aws[\w-]*:iam::(\d{12}):root$`)
	apiARN      = regexp.MustCompile(`^arn:aws[\w-]*:execute-api:[\w-]+:\d{12}:\w+(/.*)$`)
	imageFormat = regexp.MustCompile(`^([a-z0-9][\w.-]*(?::\d+)?(?:/[\w.-]+)+|[a-z0-9][\w.-]*)(:\w[\w.-]*)?(@sha256:[0-9a-f]{64})?$`)
	imageID     = regexp.MustCompile(`^(sha256:)?[0-9a-f]{64}$`)
	imageBuild  = regexp.MustCompile(`^(-[a-z]+)*-v\d{8}[a-z]?$`)
)

// sameAzureID is unsure where the case of a resource's name differs. A provider may take the name from the id, for a service in which case counts.
func sameAzureID(stored, asked, _ string) Strength {
	stored, asked = strings.Trim(stored, "/"), strings.Trim(asked, "/")
	if !azureFormat.MatchString(stored) || foldCase(stored) != foldCase(asked) {
		return Different
	}
	others := strings.Split(asked, "/")
	kind := ""
	for i, segment := range strings.Split(stored, "/") {
		if i%2 == 0 {
			kind = foldCase(segment)
		} else if segment != others[i] && !slices.Contains(azureScopes, kind) {
			return unproven
		}
	}
	return Proven
}

var azureScopes = []string{"subscriptions", "resourcegroups", "providers"}

// googleService returns the compute of https://compute.googleapis.com/ and of https://www.googleapis.com/compute/, or nothing.
func googleService(link string) string {
	parts := googleHost.FindStringSubmatch(link)
	if parts == nil {
		return ""
	}
	service, _, _ := strings.Cut(strings.TrimPrefix(parts[2], "www.googleapis.com/"), ".")
	return service
}

func googleRelative(link string) string { return link[len(googleHost.FindString(link)):] }

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// longerFirst orders two texts of which one may be an abbreviation of the other.
func longerFirst(a, b string) (long, short string) {
	if len(a) < len(b) {
		return b, a
	}
	return a, b
}

func sameSelfLink(p pair) Strength {
	stored := googleRelative(p.stored.Reveal())
	long, short := longerFirst(stored, googleRelative(p.asked.Reveal()))
	from, to := googleService(p.stored.Reveal()), googleService(p.asked.Reveal())
	otherService := from != "" && to != "" && from != to
	if short == "" || otherService || !googlePath.MatchString(long) {
		return Different
	}
	if long == short {
		return Proven
	}
	segments, others := strings.Split(long, "/"), strings.Split(short, "/")
	if googlePath.MatchString(short) {
		// The server may write the project's number for its id.
		sameButProject := segments[0] == "projects" && others[0] == "projects" && slices.Equal(segments[2:], others[2:])
		numberForID := isDigits(strings.Split(stored, "/")[1]) && isDigits(segments[1]) != isDigits(others[1])
		return likelyIf(sameButProject && numberForID)
	}
	if len(others) > 1 && others[0] == segments[1] {
		return likelyIf(others[len(others)-1] == segments[len(segments)-1] && isSubsequence(others, segments)) // project/name
	}
	return likelyIf(strings.HasSuffix(long, "/"+short) && inOwnScope(segments[:len(segments)-len(others)], p.at.resource))
}

func isSubsequence(some, all []string) bool {
	for _, segment := range all {
		if len(some) > 0 && some[0] == segment {
			some = some[1:]
		}
	}
	return len(some) == 0
}

// inOwnScope reports whether the segments that a short name leaves out may be the resource's own project, region and zone.
func inOwnScope(segments []string, resource model.Value) bool {
	for i := 0; i+1 < len(segments); i += 2 {
		scope, named := strings.TrimSuffix(segments[i], "s"), segments[i+1]
		if !slices.Contains([]string{"project", "region", "zone"}, scope) || isDigits(named) {
			continue
		}
		if own := resource.Get(scope).Reveal(); own != "" && !strings.HasSuffix("/"+own, "/"+named) {
			return false
		}
	}
	return true
}

func imageOfFamily(stored, asked, _ string) Strength {
	project, image, ok := strings.Cut(strings.TrimPrefix(googleRelative(stored), "projects/"), "/global/images/")
	segments := strings.Split(strings.TrimPrefix(googleRelative(asked), "projects/"), "/")
	build, found := strings.CutPrefix(image, strings.TrimSuffix(segments[len(segments)-1], "-lts"))
	sameProject := len(segments) == 1 || segments[0] == project || segments[0] == "family"
	return likelyIf(ok && found && sameProject && imageBuild.MatchString(build))
}

func arnAgainstName(stored, asked, _ string) Strength {
	long, name := longerFirst(stored, asked)
	parts := arnFormat.FindStringSubmatch(long)
	if parts == nil || name == "" || isDigits(name) {
		return Different
	}
	resource := strings.TrimSuffix(parts[1], ":*")
	afterType := resource[strings.IndexAny(resource, ":/")+1:]
	if uuidFormat.MatchString(name) && afterType == name {
		return Proven
	}
	// A name alone does not say in which account and region it is.
	lastOfPath := strings.HasSuffix(resource, "/"+name) && !strings.HasPrefix(long, "arn:aws:s3:")
	return likelyIf(resource == name || afterType == name || lastOfPath)
}

// apiShorthand knows that API Gateway writes the API's own ARN for execute-api:/. The values do not say whose ARN it is.
func apiShorthand(stored, asked, _ string) Strength {
	parts := apiARN.FindStringSubmatch(stored)
	return likelyIf(parts != nil && asked == "execute-api:"+parts[1])
}

// accountRoot holds one way: IAM stores the ARN for the id. A service that stores the id has kept what was typed.
func accountRoot(stored, asked, _ string) Strength {
	isRootOf := func(arn, account string) bool {
		parts := rootARN.FindStringSubmatch(arn)
		return parts != nil && parts[1] == account
	}
	return max(provenIf(isRootOf(stored, asked)), unprovenIf(isRootOf(asked, stored)))
}

func originIdentity(text, _ string) (string, bool) {
	return strings.ReplaceAll(text, " ", "_"), strings.HasPrefix(text, "arn:aws:iam::cloudfront:user/")
}

func anyPrincipal(p pair) Strength {
	star := model.StringValue("*")
	isStar := func(v model.Value) bool { return v.Equal(star) || v.Equal(model.ListValue(star)) }
	isAnyAccount := func(v model.Value) bool { return v.Len() == 1 && isStar(v.Get("AWS")) }
	return likelyIf(p.eitherWay(isStar, isAnyAccount))
}

func lastSegment(stored, asked, _ string) Strength {
	long, short := longerFirst(stored, asked)
	return likelyIf(short != "" && strings.HasSuffix(long, "/"+strings.TrimPrefix(short, "/")))
}

// imageParts returns an image's repository without Docker Hub's defaults, its tag and its digest.
func imageParts(text string) (repository, tag, digest string, ok bool) {
	parts := imageFormat.FindStringSubmatch(text)
	if parts == nil || imageID.MatchString(text) {
		return "", "", "", false
	}
	repository = parts[1]
	for _, hub := range []string{"docker.io/", "index.docker.io/"} {
		// What is left must not read as another registry's host.
		if rest, found := strings.CutPrefix(repository, hub); found && !strings.Contains(strings.Split(rest, "/")[0], ".") {
			repository = rest
		}
	}
	if official, found := strings.CutPrefix(repository, "library/"); found && !strings.Contains(official, "/") {
		repository = official
	}
	return repository, parts[2], parts[3], true
}

func imageName(text, _ string) (string, bool) {
	repository, tag, digest, ok := imageParts(text)
	if tag+digest == "" {
		tag = ":latest"
	}
	return repository + tag + digest, ok
}

func imageDigest(stored, asked, _ string) Strength {
	wanted, wantedTag, pinned, ok := imageParts(asked)
	if !ok {
		return Different
	}
	repository, tag, digest, _ := imageParts(stored)
	sameDigest, sameTag := pinned == "" || pinned == digest, tag == "" || tag == wantedTag
	resolved := digest != "" && repository == wanted && sameDigest && sameTag
	return likelyIf(resolved || imageID.MatchString(stored))
}
