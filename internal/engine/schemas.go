package engine

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/natefinch/atomic"

	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

// SchemaCache keeps providers' schemas, which take the engine seconds to print.
// They are filed under the lock file, which names the providers' versions.
//
// Schemas only sharpen and speed up a review, so every failure here means going without.
type SchemaCache struct {
	dir      string
	mu       sync.Mutex
	archives map[providerVersions]*zip.Reader // nil where the engine had none to give
}

// providerVersions is the hash of a lock file.
type providerVersions string

// NewSchemaCache returns a cache in cacheDir, or only in memory if that is empty.
func NewSchemaCache(cacheDir string) *SchemaCache {
	cache := &SchemaCache{archives: map[providerVersions]*zip.Reader{}}
	if cacheDir != "" && !bypassesLockFile() {
		cache.dir = filepath.Join(cacheDir, "schemas-2")
	}
	return cache
}

func lockedVersions(dir string) (providerVersions, bool) {
	lock, err := os.ReadFile(filepath.Join(dir, ".terraform.lock.hcl"))
	sum := sha256.Sum256(lock)
	return providerVersions(hex.EncodeToString(sum[:16])), err == nil
}

// Lookup returns the schemas that are at hand for the types in a plan of the root module in dir.
func (c *SchemaCache) Lookup(dir string, plan *model.Plan) model.Schemas {
	archive, _ := c.archive(dir)
	if archive == nil {
		return nil
	}
	types := map[string]bool{}
	for i := range plan.Changes {
		types[plan.Changes[i].Address.Type()] = true
	}
	for _, address := range slices.Concat(plan.DataSources, plan.Unchanged) {
		types[address.Type()] = true
	}
	document, _ := unpackSchemas(archive, types)
	schemas, _ := planparse.ReadSchemas(bytes.NewReader(document))
	return schemas
}

// Fetch asks the engine for its schemas unless they are at hand, and reports whether it got them.
func (c *SchemaCache) Fetch(ctx context.Context, e Engine, progress func(model.Progress)) bool {
	versions, locked := lockedVersions(e.Dir)
	if _, known := c.archive(e.Dir); known || !locked {
		return false
	}
	progress(model.Progress{Step: "Reading the providers' schemas"})
	output, err := e.Schemas(ctx)
	if ctx.Err() != nil {
		return false
	}
	var packed []byte
	if err == nil {
		packed, err = packSchemas(output)
	}
	if err == nil && c.dir != "" && os.MkdirAll(c.dir, 0o700) == nil {
		_ = atomic.WriteFile(c.file(versions), bytes.NewReader(packed))
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.archives[versions], _ = zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	return c.archives[versions] != nil
}

func (c *SchemaCache) file(versions providerVersions) string {
	return filepath.Join(c.dir, string(versions)+".zip")
}

func (c *SchemaCache) archive(dir string) (archive *zip.Reader, known bool) {
	versions, locked := lockedVersions(dir)
	if !locked {
		return nil, false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if archive, known = c.archives[versions]; known || c.dir == "" {
		return archive, known
	}
	packed, _ := os.ReadFile(c.file(versions))
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return nil, false
	}
	c.archives[versions] = archive
	return archive, true
}
