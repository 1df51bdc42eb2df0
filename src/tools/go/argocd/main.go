// Command argocd compares and syncs the manifests on standard input with gitops-engine, as Argo CD does for an
// Application with prune. It prints the sync status and the health after each round.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/argoproj/gitops-engine/pkg/health"
	"github.com/argoproj/gitops-engine/pkg/sync"
	"github.com/argoproj/gitops-engine/pkg/sync/common"
	"github.com/argoproj/gitops-engine/pkg/utils/kube"
	"github.com/argoproj/gitops-engine/pkg/utils/tracing"
	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/clientcmd"
)

const (
	pause   = 100 * time.Millisecond
	timeout = 2 * time.Minute
)

var (
	namespace = flag.String("namespace", "", "where the manifests go")
	force     = flag.Bool("force", false, "sync with force")
	times     = flag.Int("times", 1, "how often to reconcile")
	selfHeal  = flag.Bool("self-heal", false, "sync only what is OutOfSync, and not as a new commit or a person would")
	look      = flag.Bool("look", false, "neither sync nor wait")
	remove    = flag.Bool("delete", false, "delete all that the Application has, as its finalizer does")
	ignored   = flag.String("ignore", "", "the jsonPointers of ignoreDifferences, with commas between them")
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run() error {
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	if err != nil {
		return err
	}
	config.QPS = -1
	manifests, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	targets, err := kube.SplitYAML(manifests)
	if err != nil {
		return err
	}
	app := newApplication(config, dynamic.NewForConfigOrDie(config), targets)
	if *remove {
		return app.delete()
	}
	for range *times {
		now, err := app.compare()
		if err == nil && !*look {
			now, err = app.converge(now)
		}
		if err != nil {
			return err
		}
		fmt.Println(now)
		if now.health == health.HealthStatusDegraded {
			return fmt.Errorf("the Application is Degraded")
		}
	}
	return nil
}

func (app application) converge(now state) (state, error) {
	if !*selfHeal || !now.synced {
		if err := app.sync(); err != nil {
			return now, err
		}
	}
	for end := time.Now().Add(timeout); ; time.Sleep(pause) {
		now, err := app.compare()
		if err != nil || now.health != health.HealthStatusProgressing {
			return now, err
		}
		if time.Now().After(end) {
			return now, fmt.Errorf("still %s", now)
		}
	}
}

// Each step of an operation starts from a fresh comparison and the results so far, as in the controller.
func (app application) sync() error {
	kubectl := &kube.KubectlCmd{Log: logr.Discard(), Tracer: tracing.NopTracer{}}
	started := metav1.Now()
	phase, message, results := common.OperationRunning, "", []common.ResourceSyncResult(nil)
	for ; !phase.Completed(); time.Sleep(pause) {
		if time.Since(started.Time) > timeout {
			return fmt.Errorf("the sync has not ended: %s", message)
		}
		now, err := app.compare()
		if err != nil {
			return err
		}
		operation, cleanUp, err := sync.NewSyncContext("3f2a1c9d", now.resources, app.config, app.config, kubectl, *namespace, nil,
			sync.WithLogr(logr.Discard()),
			sync.WithOperationSettings(false, true, *force, false),
			sync.WithServerSideApplyManager("argocd-controller"),
			sync.WithManifestValidation(false),
			sync.WithInitialState(phase, message, results, started))
		if err != nil {
			return err
		}
		operation.Sync()
		phase, message, results = operation.GetState()
		cleanUp()
	}
	if phase.Successful() {
		return nil
	}
	lines := []string{message}
	for _, result := range results {
		lines = append(lines, result.Message)
	}
	return fmt.Errorf("sync %s: %s", phase, strings.Join(lines, "\n"))
}
