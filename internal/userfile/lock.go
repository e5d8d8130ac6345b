package userfile

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// lockDirectory waits for a lock that ends with the process at the latest, and
// puts no file in dir. Windows and NFS cannot lock a directory, so there a file
// in the temporary directory stands for it.
func lockDirectory(dir string) (unlock func(), err error) {
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if lock.Lock() != nil {
		name := fmt.Sprintf("tfsift-%.8x.lock", sha256.Sum256([]byte(dir)))
		lock = flock.New(filepath.Join(os.TempDir(), name), flock.SetFlag(os.O_CREATE|os.O_RDWR))
		if err := lock.Lock(); err != nil {
			return nil, err
		}
	}
	return func() { _ = lock.Close() }, nil
}
