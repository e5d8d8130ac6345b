package review

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/internal/runner"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

// readFile reads plan JSON or a saved plan. JSON may hold several plans.
func (s *Session) readFile(ctx context.Context, in input, progress func(model.Progress)) ([]*root, error) {
	progress(model.Progress{Step: "Reading the plan", Current: model.Printable(describeFile(in.file))})
	source, err := s.openFile(in.file)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer source.Close()
	defer context.AfterFunc(ctx, func() { _ = source.Close() })()
	stream := bufio.NewReader(source)
	template := root{dir: in.dir, file: in.file, engine: s.engine(in.dir, "")}
	head, _ := stream.Peek(stream.Size()) // a short or failing input is the plan reader's to report
	if !planparse.IsSaved(head) {
		template.sources = loadSources(template.engine)
		return s.readJSON(stream, template)
	}
	// What is applied must be what was reviewed, whatever happens to the user's file meanwhile.
	if template.savedFile, err = s.scratch.copy("tfplan", stream); err != nil {
		return nil, err
	}
	return s.readSaved(ctx, template, progress)
}

// openFile returns a reader that stops waiting when it is closed, which standard input itself does not.
func (s *Session) openFile(file string) (io.ReadCloser, error) {
	if file != stdinArgument {
		return os.Open(file)
	}
	reader, writer := io.Pipe()
	go func() {
		_, err := io.Copy(writer, s.opts.Stdin)
		writer.CloseWithError(err)
	}()
	return reader, nil
}

func (s *Session) engine(dir string, likely runner.Kind) runner.Engine {
	if s.opts.Engine != "" {
		return runner.Named(s.opts.Engine, dir)
	}
	return runner.Detect(dir, likely)
}

// loadSources reads the configuration as it is now in the engine's directory.
func loadSources(engine runner.Engine) *tfconfig.Sources {
	return tfconfig.Load(engine.Dir, tfconfig.Options{OpenTofu: engine.Kind != runner.Terraform, DataDir: os.Getenv("TF_DATA_DIR")})
}

// readJSON returns a copy of template for each plan in the stream.
func (s *Session) readJSON(stream io.Reader, template root) ([]*root, error) {
	plans, err := planparse.Read(stream, planparse.Options{Keep: s.keeper(&template)})
	if err != nil {
		return nil, err
	}
	roots := make([]*root, len(plans))
	for i, plan := range plans {
		r := template
		r.plan, r.config = plan, eval.New(r.sources, plan)
		if plan.OpenTofu && r.savedFile == "" {
			r.engine = s.engine(r.dir, runner.OpenTofu)
		}
		roots[i] = &r
	}
	return roots, nil
}

// keptUnchanged is how many unchanged instances keep their values, which lets
// expressions that read them be evaluated. Past it, memory matters more.
const keptUnchanged = 2000

func (s *Session) keeper(r *root) func(model.Address) bool {
	seen := 0
	// A saved plan may be applied, and then the baseline needs what rules cover. A wrong file is reported later.
	ruleSet := sync.OnceValue(func() *rules.Set {
		if set, err := rules.Load(r.dir); err == nil && r.savedFile != "" {
			return set
		}
		return rules.NewSet()
	})
	return func(address model.Address) bool {
		seen++
		return s.opts.KeepUnchanged || seen <= keptUnchanged || r.sources.Ignoring(address.Block()) ||
			r.keep != nil && r.keep(address) || len(ruleSet().Reaching(address)) > 0
	}
}

// readSaved has the engine show template's saved plan.
func (s *Session) readSaved(ctx context.Context, template root, progress func(model.Progress)) (roots []*root, err error) {
	progress(model.Progress{Step: "Reading the saved plan"})
	if template.saved, err = inspectSaved(template.savedFile); err != nil {
		return nil, err
	}
	template.engine = s.engine(template.dir, runner.Kind(template.saved.Engine))
	if template.saved.Sources == nil {
		template.sources = loadSources(template.engine)
	} else {
		template.sources = tfconfig.LoadSaved(template.dir, template.saved.Sources)
	}
	err = template.engine.Show(ctx, template.savedFile, func(stream io.Reader) error {
		roots, err = s.readJSON(stream, template)
		return err
	})
	var failure *runner.Failure
	if errors.As(err, &failure) {
		return nil, fmt.Errorf("%w\n\n%s", err, template.showAdvice())
	}
	return roots, err
}

// showAdvice says what to do when the engine cannot show a saved plan.
func (r *root) showAdvice() string {
	maker := r.engine.Kind
	if r.saved != nil && r.saved.Engine != "" && maker != runner.Terragrunt {
		maker = runner.Kind(r.saved.Engine)
	}
	if maker != r.engine.Kind {
		return fmt.Sprintf("This plan was saved by %[1]s. Pass --engine %[1]s, or give tfsift the output of `%[1]s show -json PLAN`.", maker)
	}
	return fmt.Sprintf("A saved plan opens only with the version that made it, in its initialised root module. "+
		"Name that with -C and run `%[1]s init` there, or give tfsift the output of `%[1]s show -json PLAN`.", maker)
}

func inspectSaved(path string) (*planparse.Saved, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return planparse.ReadSaved(bytes.NewReader(content), int64(len(content)))
}
