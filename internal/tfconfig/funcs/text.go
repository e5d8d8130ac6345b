package funcs

import (
	"crypto"
	_ "crypto/md5" // registers the hashes that encodings names
	_ "crypto/sha1"
	_ "crypto/sha256"
	_ "crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"net/url"
	"path/filepath"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

var errNotText = errors.New("it is not UTF-8")

// encodings has what applies to a string or to a file, as md5 and filemd5 do.
var encodings = map[string]func([]byte) string{
	"base64":       base64.StdEncoding.EncodeToString,
	"base64sha256": hashed(crypto.SHA256, base64.StdEncoding.EncodeToString),
	"base64sha512": hashed(crypto.SHA512, base64.StdEncoding.EncodeToString),
	"md5":          hashed(crypto.MD5, hex.EncodeToString),
	"sha1":         hashed(crypto.SHA1, hex.EncodeToString),
	"sha256":       hashed(crypto.SHA256, hex.EncodeToString),
	"sha512":       hashed(crypto.SHA512, hex.EncodeToString),
}

func hashed(algorithm crypto.Hash, encode func([]byte) string) func([]byte) string {
	return func(content []byte) string {
		hash := algorithm.New()
		hash.Write(content)
		return encode(hash.Sum(nil))
	}
}

func ofText(change func([]byte) string) function.Function {
	return define(func(args []cty.Value) (cty.Value, error) {
		return cty.StringVal(change([]byte(args[0].AsString()))), nil
	}, text)
}

func baseName(path []byte) string  { return filepath.Base(string(path)) }
func dirName(path []byte) string   { return filepath.Dir(string(path)) }
func urlEncode(text []byte) string { return url.QueryEscape(string(text)) }

func textTest(test func(text, part string) bool) function.Function {
	return define(func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(test(args[0].AsString(), args[1].AsString())), nil
	}, text, text)
}

func replace(args []cty.Value) (cty.Value, error) {
	if pattern := args[1].AsString(); len(pattern) > 1 && pattern[0] == '/' && pattern[len(pattern)-1] == '/' {
		return stdlib.RegexReplace(args[0], cty.StringVal(pattern[1:len(pattern)-1]), args[2])
	}
	return stdlib.Replace(args[0], args[1], args[2])
}

func base64Decode(args []cty.Value) (cty.Value, error) {
	content, err := base64.StdEncoding.DecodeString(args[0].AsString())
	if err != nil {
		return cty.NilVal, err
	}
	return textOf(content)
}

func textOf(content []byte) (cty.Value, error) {
	if !utf8.Valid(content) {
		return cty.NilVal, errNotText
	}
	return cty.StringVal(string(content)), nil
}
