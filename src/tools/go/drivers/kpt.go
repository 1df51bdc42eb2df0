package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/fluxcd/pkg/ssa/utils"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/kubectl/pkg/cmd/util"
	"sigs.k8s.io/cli-utils/pkg/apply"
	"sigs.k8s.io/cli-utils/pkg/apply/event"
	"sigs.k8s.io/cli-utils/pkg/common"
	"sigs.k8s.io/cli-utils/pkg/inventory"
)

// kpt applies as "kpt live apply" does, but keeps its inventory in a ConfigMap. Its only force is --force-conflicts.
func kpt(ctx context.Context, d deploy) error {
	objects, err := utils.ReadObjects(os.Stdin)
	if err != nil {
		return err
	}
	for _, object := range objects {
		object.SetNamespace(d.namespace)
	}
	factory := util.NewFactory(genericclioptions.NewConfigFlags(true))
	inventories, err := inventory.ClusterClientFactory{StatusPolicy: inventory.StatusPolicyNone}.NewClient(factory)
	if err != nil {
		return err
	}
	applier, err := apply.NewApplierBuilder().WithFactory(factory).WithInventoryClient(inventories).Build()
	if err != nil {
		return err
	}
	record := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": "ConfigMap"}}
	record.SetName("inventory")
	record.SetNamespace(d.namespace)
	record.SetLabels(map[string]string{common.InventoryLabel: "shop"})
	options := apply.ApplierOptions{
		ReconcileTimeout:  timeout,
		PruneTimeout:      timeout,
		ServerSideOptions: common.ServerSideOptions{ServerSideApply: d.force, ForceConflicts: d.force, FieldManager: "kubectl"},
	}
	for range d.times {
		for happened := range applier.Run(ctx, inventory.WrapInventoryInfoObj(record), objects, options) {
			err = errors.Join(err, failure(happened))
		}
	}
	return err
}

func failure(happened event.Event) error {
	if status := happened.WaitEvent.Status; status == event.ReconcileFailed || status == event.ReconcileTimeout {
		return fmt.Errorf("%s: reconcile %s", happened.WaitEvent.Identifier.Name, status)
	}
	return errors.Join(happened.ErrorEvent.Err, happened.ApplyEvent.Error, happened.PruneEvent.Error, happened.ValidationEvent.Error)
}
