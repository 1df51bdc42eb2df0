// Command drivers runs the libraries of Flux, kpt and cert-manager against the cluster that KUBECONFIG names.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"time"

	"github.com/go-logr/logr"
	ctrl "sigs.k8s.io/controller-runtime"
)

const timeout = 2 * time.Minute

// A deploy takes its manifests from standard input.
type deploy struct {
	namespace string
	force     bool
	times     int
}

func main() {
	var d deploy
	flag.StringVar(&d.namespace, "namespace", "", "where the manifests go")
	flag.BoolVar(&d.force, "force", false, "use the tool's force option")
	flag.IntVar(&d.times, "times", 1, "how often to reconcile")
	flag.Parse()
	ctrl.SetLogger(logr.Discard())

	var err error
	switch ctx := context.Background(); flag.Arg(0) {
	case "flux":
		err = flux(ctx, d)
	case "kpt":
		err = kpt(ctx, d)
	case "cert-manager":
		err = certManager(ctx)
	default:
		err = fmt.Errorf("name flux, kpt or cert-manager after the flags")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
