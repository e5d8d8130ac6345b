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

func azureID(text, _ string) (string, bool) {
	if !azureFormat.MatchString(text) {
		return "", false
	}
	return foldCase(strings.Trim(text, "/")), true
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
	if short == "" || !googlePath.MatchString(long) {
		return Different
	}
	if long == short {
		return Proven
	}
	segments, others := strings.Split(long, "/"), strings.Split(short, "/")
	if googlePath.MatchString(short) {
		// The server may write the project's number for its id.
		return likelyIf(segments[0] == "projects" && others[0] == "projects" && slices.Equal(segments[2:], others[2:]) &&
			isDigits(strings.Split(stored, "/")[1]) && isDigits(segments[1]) != isDigits(others[1]))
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
		if scope != "project" && scope != "region" && scope != "zone" || isDigits(named) {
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
	return likelyIf(ok && found && imageBuild.MatchString(build) && (len(segments) == 1 || segments[0] == project || segments[0] == "family"))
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
	return likelyIf(resource == name || afterType == name || strings.HasSuffix(resource, "/"+name) && !strings.HasPrefix(long, "arn:aws:s3:"))
}

// apiShorthand knows that API Gateway writes the API's own ARN for execute-api:/. The values do not say whose ARN it is.
func apiShorthand(stored, asked, _ string) Strength {
	parts := apiARN.FindStringSubmatch(stored)
	return likelyIf(parts != nil && asked == "execute-api:"+parts[1])
}

func accountRoot(stored, asked, _ string) Strength {
	long, account := longerFirst(stored, asked)
	parts := rootARN.FindStringSubmatch(long)
	return provenIf(parts != nil && parts[1] == account)
}

func originIdentity(text, _ string) (string, bool) {
	return strings.ReplaceAll(text, " ", "_"), strings.HasPrefix(text, "arn:aws:iam::cloudfront:user/")
}

func anyPrincipal(p pair) Strength {
	isStar := func(v model.Value) bool { return v.Reveal() == "*" || v.Len() == 1 && v.Item(0).Reveal() == "*" }
	isAnyAccount := func(v model.Value) bool { return v.Len() == 1 && isStar(v.Get("AWS")) }
	return likelyIf(isStar(p.stored) && isAnyAccount(p.asked) || isAnyAccount(p.stored) && isStar(p.asked))
}

func lastSegment(stored, asked, _ string) Strength {
	long, short := longerFirst(stored, asked)
	return likelyIf(short != "" && strings.HasSuffix(long, "/"+short))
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
	resolved := digest != "" && repository == wanted && (pinned == "" || pinned == digest) && (tag == "" || tag == wantedTag)
	return likelyIf(resolved || imageID.MatchString(stored))
}
