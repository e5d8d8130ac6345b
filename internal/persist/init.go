package persist

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/hashicorp/go-version"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/userfile"
	"github.com/tfsift/tfsift/model"
)

// hasTerraformData is the version of Terraform that brought the baseline's type of resource. OpenTofu always had it.
var hasTerraformData = version.Must(version.NewVersion("1.4"))

// Init declares the resource in which state keeps the baseline, unless the root module has it. It returns the file that does.
func Init(ctx context.Context, opts rootmodule.Options) (file string, written bool, err error) {
	root, err := rootmodule.Unplanned(opts)
	if err != nil {
		return "", false, err
	}
	if _, declared := root.Sources.Find(model.BaselineAddress.Block()); declared != nil {
		return declared.Location().File, false, checkIsOurs(declared)
	}
	if found := root.Engine.Version(ctx); found != nil && found.Core().LessThan(hasTerraformData) {
		return "", false, fmt.Errorf("keeping the baseline in state needs Terraform 1.4 or later, and this is %s; "+
			"upgrade it, or go on committing %s", found, baseline.FileName)
	}
	file = filepath.Join(root.Dir, baseline.ResourceFileName)
	err = userfile.Update(file, func(content []byte) ([]byte, error) {
		if len(content) > 0 {
			return nil, fmt.Errorf("%s exists and does not declare %s; rename it, and run this again", file, model.BaselineAddress)
		}
		return []byte(baseline.ResourceFile), nil
	})
	return file, err == nil, err
}

func checkIsOurs(declared *tfconfig.Block) error {
	if len(declared.Attributes) == 0 && len(declared.Ignored().Entries) > 0 {
		return nil
	}
	return fmt.Errorf("%s: %s is not as tfsift declares it; give yours another name with a moved block, and run this again",
		declared.Location(), model.BaselineAddress)
}
