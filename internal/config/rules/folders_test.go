package rules

import (
	"fmt"
	"strings"
	"testing"

	"reviewer/internal/testkit"
)

func TestAFolderHasALimitOfItems(t *testing.T) {
	r := testkit.NewRepo(t)
	for i := range maxFolderItems {
		r.Write(map[string]string{fmt.Sprintf("api/.reviewer/checklist/rule%d.md", i): "Look."})
	}
	if items, err := itemsOf(WorkTree(r.Dir), "api"); len(items) != maxFolderItems || err != nil {
		t.Fatalf("at the limit: %d items, %v", len(items), err)
	}
	r.Write(map[string]string{"api/.reviewer/checklist/more.md": "Look."})
	_, err := itemsOf(WorkTree(r.Dir), "api")
	if err == nil || !strings.Contains(err.Error(), "api/.reviewer/checklist has over 100") {
		t.Errorf("past the limit: %v", err)
	}
}
