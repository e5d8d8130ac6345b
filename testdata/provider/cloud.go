package main

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/gofrs/flock"
	"github.com/hashicorp/terraform-plugin-framework/diag"
)

// cloud is the content of the file that FAKE_CLOUD names.
type cloud struct {
	Created int              `json:"created"`
	Things  map[string]thing `json:"things"`
	// Reads counts the reads of each thing, by name.
	Reads map[string]int `json:"reads"`
}

type operation string

const (
	reading operation = "read"
	writing operation = "write"
)

// call is one request to the cloud. Files beside the cloud's steer it:
// CLOUD.fail-OPERATION-NAME fails it, and CLOUD.wait-OPERATION-NAME holds it
// until that file is gone. CLOUD.waiting tells the test that it is being held.
func call(op operation, name string, diags *diag.Diagnostics, do func(*cloud)) {
	file := os.Getenv("FAKE_CLOUD")
	suffix := "-" + string(op) + "-" + name
	for exists(file + ".wait" + suffix) {
		_ = os.WriteFile(file+".waiting", nil, 0o600) // the test times out without it
		time.Sleep(20 * time.Millisecond)
	}
	if message, err := os.ReadFile(file + ".fail" + suffix); err == nil {
		diags.AddError("The cloud refused the request", string(message))
	} else if err := transact(file, do); err != nil {
		diags.AddError("The cloud's file is not usable", err.Error())
	}
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

func transact(file string, do func(*cloud)) error {
	lock := flock.New(file + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()

	c := cloud{Things: map[string]thing{}, Reads: map[string]int{}}
	content, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(content, &c)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	do(&c)
	if content, err = json.Marshal(c); err != nil {
		return err
	}
	if err := os.WriteFile(file+".new", content, 0o600); err != nil {
		return err
	}
	return os.Rename(file+".new", file)
}
