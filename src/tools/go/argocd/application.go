package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/argoproj/gitops-engine/pkg/diff"
	"github.com/argoproj/gitops-engine/pkg/health"
	"github.com/argoproj/gitops-engine/pkg/sync"
	"github.com/argoproj/gitops-engine/pkg/sync/hook"
	"github.com/argoproj/gitops-engine/pkg/utils/kube"
	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

const trackingID = "argocd.argoproj.io/tracking-id"

// Argo CD has a cache of every kind. The tests deploy these.
var kinds = map[string]schema.GroupVersionResource{
	"Job":       {Group: "batch", Version: "v1", Resource: "jobs"},
	"ConfigMap": {Version: "v1", Resource: "configmaps"},
	"Service":   {Version: "v1", Resource: "services"},
}

type application struct {
	config  *rest.Config
	client  dynamic.Interface
	targets []*unstructured.Unstructured
}

type state struct {
	resources sync.ReconciliationResult
	synced    bool
	health    health.HealthStatusCode
}

func (s state) String() string {
	if s.synced {
		return "Synced " + string(s.health)
	}
	return "OutOfSync " + string(s.health)
}

func newApplication(config *rest.Config, client dynamic.Interface, targets []*unstructured.Unstructured) application {
	for _, target := range targets {
		target.SetNamespace(*namespace)
		id := fmt.Sprintf("shop:%s/%s:%s/%s", target.GroupVersionKind().Group, target.GetKind(), *namespace, target.GetName())
		annotations := target.GetAnnotations()
		if annotations == nil {
			annotations = map[string]string{}
		}
		annotations[trackingID] = id
		target.SetAnnotations(annotations)
	}
	return application{config, client, targets}
}

// IsNamespaced makes it a kube.ResourceInfoProvider.
func (application) IsNamespaced(schema.GroupKind) (bool, error) {
	return true, nil
}

// Normalize makes it a diff.Normalizer, as ignoreDifferences is.
func (application) Normalize(object *unstructured.Unstructured) error {
	for pointer := range strings.SplitSeq(*ignored, ",") {
		if pointer != "" && object.GetKind() == "Job" {
			unstructured.RemoveNestedField(object.Object, strings.Split(pointer, "/")[1:]...)
		}
	}
	return nil
}

func (app application) live() (map[kube.ResourceKey]*unstructured.Unstructured, error) {
	found := map[kube.ResourceKey]*unstructured.Unstructured{}
	for _, resource := range kinds {
		list, err := app.client.Resource(resource).Namespace(*namespace).List(context.Background(), metav1.ListOptions{})
		if err != nil {
			return nil, err
		}
		for _, object := range list.Items {
			if object.GetAnnotations()[trackingID] != "" {
				found[kube.GetResourceKey(&object)] = &object
			}
		}
	}
	return found, nil
}

// Hooks count neither for the sync status nor for the health.
func (app application) compare() (state, error) {
	live, err := app.live()
	if err != nil {
		return state{}, err
	}
	now := state{sync.Reconcile(app.targets, live, *namespace, app), true, health.HealthStatusHealthy}
	for i, target := range now.resources.Target {
		object := now.resources.Live[i]
		if object != nil && hook.IsHook(object) {
			continue
		}
		difference, err := diff.Diff(target, object, diff.WithNormalizer(app), diff.WithLogr(logr.Discard()))
		if err != nil {
			return now, err
		}
		now.synced = now.synced && target != nil && object != nil && !difference.Modified
		status := &health.HealthStatus{Status: health.HealthStatusMissing}
		if object != nil {
			if status, err = health.GetResourceHealth(object, nil); err != nil {
				return now, err
			}
		}
		if status != nil && health.IsWorse(now.health, status.Status) {
			now.health = status.Status
		}
	}
	return now, nil
}

func (app application) delete() error {
	foreground := metav1.DeletePropagationForeground
	for end := time.Now().Add(timeout); time.Now().Before(end); time.Sleep(pause) {
		live, err := app.live()
		if err != nil || len(live) == 0 {
			return err
		}
		for key := range live {
			err := app.client.Resource(kinds[key.Kind]).Namespace(*namespace).
				Delete(context.Background(), key.Name, metav1.DeleteOptions{PropagationPolicy: &foreground})
			if err != nil && !errors.IsNotFound(err) {
				return err
			}
		}
	}
	return fmt.Errorf("the Application's objects have not gone")
}
