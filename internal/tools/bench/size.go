package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/tfsift/tfsift/model"
)

// printBaselineSize prints what the baseline adds to gzipped state. That is most once
// the engine has applied a saved plan, because the baseline then has each outcome of it.
func (b *applyBench) printBaselineSize(out io.Writer, dir string) error {
	savedPlan := release{before: b.makeHotfix, commands: [][]string{
		{b.tfsift, "plan", "--engine", b.engine, "--ignore", "path:insecure_value", "--out", "tfplan"}, {b.engine, "apply", "tfplan"},
	}}
	// The backup of `state rm` is the state with the baseline.
	const with, without = "with.tfstate", "terraform.tfstate"
	remove := release{commands: [][]string{{b.engine, "state", "rm", "-backup=" + with, model.BaselineAddress.String()}}}
	for _, r := range []release{savedPlan, remove} {
		if _, err := b.measure(dir, r); err != nil {
			return err
		}
	}
	sizes := map[string]int{}
	for _, file := range []string{with, without} {
		state, err := os.ReadFile(filepath.Join(dir, file))
		if err != nil {
			return err
		}
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		_, _ = packer.Write(state) // writing to memory cannot fail
		_ = packer.Close()
		sizes[file] = packed.Len()
	}
	added := sizes[with] - sizes[without]
	fmt.Fprintf(out, "\nAfter a saved plan, the baseline adds %d bytes to %d of gzipped state: %.1f%%.\n", added, sizes[without], 100*float64(added)/float64(sizes[without]))
	return nil
}
