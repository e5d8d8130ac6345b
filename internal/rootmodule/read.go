package rootmodule

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/internal/twin"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

// readFile reads plan JSON or a saved plan. JSON may hold several plans.
func (l *Loader) readFile(ctx context.Context, in input, progress func(model.Progress)) ([]*Root, error) {
	progress(model.Progress{Step: "Reading the plan", Current: model.Printable(describeFile(in.file))})
	source, err := l.openFile(in.file)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer source.Close()
	defer context.AfterFunc(ctx, func() { _ = source.Close() })()
	stream := bufio.NewReader(source)
	template := l.newRoot(in.dir, in.file)
	head, _ := stream.Peek(stream.Size()) // a short or failing input is the plan reader's to report
	if !planparse.IsSaved(head) {
		template.Sources = template.LoadSources(template.Dir)
		if l.opts.Recorded {
			template.takeOldAnswers(strings.TrimSuffix(in.file, ".json") + ".tfplan")
		}
		return l.readJSON(stream, template)
	}
	// What is applied must be what was reviewed, whatever happens to the user's file meanwhile.
	if template.SavedFile, err = l.scratch.Copy("tfplan", stream); err != nil {
		return nil, err
	}
	return l.readSaved(ctx, template, progress)
}

// takeOldAnswers names the saved plan that has what the data sources said before. It is read only if they are needed.
func (r *Root) takeOldAnswers(savedFile string) {
	r.OldAnswers = sync.OnceValue(func() map[model.Address]model.Value { return planparse.OldAnswers(savedFile) })
}

// openFile returns a reader that stops waiting when it is closed, which standard input itself does not.
func (l *Loader) openFile(file string) (io.ReadCloser, error) {
	if file != Stdin {
		return os.Open(file)
	}
	reader, writer := io.Pipe()
	go func() {
		_, err := io.Copy(writer, l.opts.Stdin)
		writer.CloseWithError(err)
	}()
	return reader, nil
}

// LoadSources reads the configuration as it is now in dir, as the root's engine would.
func (r *Root) LoadSources(dir string) *tfconfig.Sources {
	return tfconfig.Load(dir, tfconfig.Options{OpenTofu: r.ReadsTofuFiles(), DataDir: os.Getenv("TF_DATA_DIR"), Open: r.withoutGenerated(dir)})
}

// ReadsTofuFiles reports whether OpenTofu reads the configuration. Terragrunt may run either engine, and a program's name may mislead.
func (r *Root) ReadsTofuFiles() bool {
	if r.Saved != nil && r.Saved.Engine != "" {
		return r.Saved.Engine == planparse.OpenTofu
	}
	if reader := r.Engine.Reader(); reader != "" {
		return reader == engine.OpenTofu
	}
	return r.Plan == nil || r.Plan.OpenTofu
}

// readJSON returns a copy of template for each plan in the stream.
func (l *Loader) readJSON(stream io.Reader, template Root) ([]*Root, error) {
	// Only what is declared can be read by an expression.
	declared := func(address model.Address) bool { return template.Sources.Declares(address.Block()) }
	plans, err := planparse.Read(stream, planparse.Options{
		Objects: declared, Targeted: template.SavedTargets(), Keep: l.keeper(&template),
		AddSecrets: template.AddUnplannedSecrets,
	})
	if err != nil {
		return nil, err
	}
	roots := make([]*Root, len(plans))
	for i, plan := range plans {
		twin.Fold(plan)
		r := template
		r.isolation = new(isolation)
		if r.Saved != nil {
			r.Saved.Amend(plan)
		}
		r.Plan, r.Config = plan, eval.New(r.Sources, plan)
		if plan.OpenTofu && r.SavedFile == "" {
			r.Engine = l.engine(r.Dir, engine.OpenTofu)
		}
		r.Engine.TakesVariablesAtApply = r.takesVariablesAtApply()
		roots[i] = &r
	}
	return roots, nil
}

func (l *Loader) keeper(r *Root) func(model.Address) bool {
	if r.keep != nil {
		return r.keep
	}
	return func(address model.Address) bool {
		return l.opts.KeepUnchanged || r.Sources.Ignoring(address.Block())
	}
}

// readSaved has the engine show template's saved plan.
func (l *Loader) readSaved(ctx context.Context, template Root, progress func(model.Progress)) (roots []*Root, err error) {
	progress(model.Progress{Step: "Reading the saved plan"})
	if template.Saved, err = inspectSaved(template.SavedFile); err != nil {
		return nil, err
	}
	template.takeOldAnswers(template.SavedFile)
	template.Engine = l.engine(template.Dir, engine.Kind(template.Saved.Engine))
	if template.Saved.Sources == nil {
		template.Sources = template.LoadSources(template.Dir)
	} else {
		template.Sources = tfconfig.LoadSaved(template.Dir, template.Saved.Sources)
	}
	// A review needs the schemas anyway, and with them show need not start the providers.
	template.FetchSchemas(ctx, progress)
	err = template.Engine.Show(ctx, template.SavedFile, func(stream io.Reader) error {
		watch := l.scratch.Watch()
		roots, err = l.readJSON(io.TeeReader(stream, watch), template)
		for _, r := range roots {
			r.MentionsSandbox = watch.Seen
		}
		return err
	})
	if engine.Failed(err) {
		return nil, fmt.Errorf("%w\n\n%s", err, template.showAdvice())
	}
	return roots, err
}

// showAdvice says what to do when the engine cannot show a saved plan.
func (r *Root) showAdvice() string {
	maker := r.Engine.Kind
	if r.Saved != nil && r.Saved.Engine != "" && maker != engine.Terragrunt {
		maker = engine.Kind(r.Saved.Engine)
	}
	if maker != r.Engine.Kind {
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
