package overlay

import (
	"fmt"
	"path/filepath"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

const baselineFile = "~tfsift_baseline_override.tf"

// Baseline returns the override that makes a plan store a baseline in its resource. It names another
// entry because an empty ignore_changes overrides nothing, and sensitive keeps the input out of the plan's text.
func Baseline(s *tfconfig.Sources, baseline string) model.FileEdit {
	text := fmt.Appendf(nil, "%s {\ninput = sensitive(%s)\nlifecycle {\n%s = [triggers_replace]\n}\n}\n",
		headerOf(model.BaselineAddress.Block()), tfconfig.QuoteLiteral(baseline), tfconfig.IgnoreChanges)
	return model.FileEdit{File: filepath.Join(s.Root().EngineDir(), baselineFile), After: text}
}

// DeclarationFile returns an ordinary file of the root module. An override of the baseline's resource needs one that declares it.
func DeclarationFile(s *tfconfig.Sources, text string) model.FileEdit {
	return model.FileEdit{File: filepath.Join(s.Root().EngineDir(), "~tfsift_baseline.tf"), After: []byte(text)}
}
