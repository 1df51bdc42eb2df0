package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/fluxcd/cli-utils/pkg/kstatus/polling"
	"github.com/fluxcd/cli-utils/pkg/kstatus/polling/engine"
	"github.com/fluxcd/pkg/runtime/statusreaders"
	"github.com/fluxcd/pkg/ssa"
	"github.com/fluxcd/pkg/ssa/normalize"
	"github.com/fluxcd/pkg/ssa/utils"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const fluxGroup = "kustomize.toolkit.fluxcd.io"

// flux reconciles as kustomize-controller does for a Kustomization with prune and wait.
func flux(ctx context.Context, d deploy) error {
	objects, err := utils.ReadObjects(os.Stdin)
	if err != nil {
		return err
	}
	cluster, err := client.New(ctrl.GetConfigOrDie(), client.Options{})
	if err != nil {
		return err
	}
	poller := polling.NewStatusPoller(cluster, cluster.RESTMapper(), polling.Options{
		CustomStatusReaders: []engine.StatusReader{statusreaders.NewCustomJobStatusReader(cluster.RESTMapper())},
	})
	manager := ssa.NewResourceManager(cluster, poller, ssa.Owner{Field: "kustomize-controller", Group: fluxGroup})
	for _, object := range objects {
		object.SetNamespace(d.namespace)
	}
	manager.SetOwnerLabels(objects, "shop", "flux-system")
	if err := normalize.UnstructuredList(objects); err != nil {
		return err
	}
	for range d.times {
		changes, err := manager.ApplyAllStaged(ctx, objects, fluxOptions(d.force))
		if err != nil {
			return err
		}
		fmt.Println(changes)
		if err := fluxPrune(ctx, manager, d.namespace, objects); err != nil {
			return err
		}
		wait := ssa.WaitOptions{
			Interval:    200 * time.Millisecond,
			Timeout:     timeout,
			FailFast:    true,
			JobsWithTTL: utils.ExtractJobsWithTTL(objects),
		}
		if len(objects) > 0 {
			if err := manager.WaitForSet(changes.ToObjMetadataSet(), wait); err != nil {
				return err
			}
		}
	}
	return nil
}

func fluxOptions(force bool) ssa.ApplyOptions {
	options := ssa.DefaultApplyOptions()
	options.Force = force
	options.ForceSelector = map[string]string{fluxGroup + "/force": "enabled"}
	options.Cleanup = ssa.ApplyCleanupOptions{
		Annotations: []string{"kubectl.kubernetes.io/last-applied-configuration"},
		FieldManagers: []ssa.FieldManager{
			{Name: "kubectl", OperationType: metav1.ManagedFieldsOperationApply},
			{Name: "kubectl", OperationType: metav1.ManagedFieldsOperationUpdate},
			{Name: "before-first-apply", OperationType: metav1.ManagedFieldsOperationUpdate},
			{Name: "kustomize-controller", OperationType: metav1.ManagedFieldsOperationUpdate},
		},
	}
	return options
}

// The controller keeps an inventory in the Kustomization. Here the owner's labels stand in for it.
func fluxPrune(ctx context.Context, manager *ssa.ResourceManager, namespace string, wanted []*unstructured.Unstructured) error {
	labels := manager.GetOwnerLabels("shop", "flux-system")
	for _, kind := range []schema.GroupVersionKind{{Group: "batch", Version: "v1", Kind: "JobList"}, {Version: "v1", Kind: "ConfigMapList"}} {
		var live unstructured.UnstructuredList
		live.SetGroupVersionKind(kind)
		if err := manager.Client().List(ctx, &live, client.InNamespace(namespace), client.MatchingLabels(labels)); err != nil {
			return err
		}
		for _, object := range live.Items {
			same := func(other *unstructured.Unstructured) bool {
				return other.GetKind() == object.GetKind() && other.GetName() == object.GetName()
			}
			if slices.ContainsFunc(wanted, same) {
				continue
			}
			options := ssa.DeleteOptions{PropagationPolicy: metav1.DeletePropagationBackground, Inclusions: labels}
			if _, err := manager.Delete(ctx, &object, options); err != nil {
				return err
			}
		}
	}
	return nil
}
