package plandir

import (
	"os"
	"testing"

	"rungcheck/probe/discovery"
	"rungcheck/probe/evidence"
)

func TestAnEditBetweenTwoSellersIsKept(t *testing.T) {
	folder := newFolder(t)
	sellers := []Entry{seller("North", "north"), seller("South", "south")}
	must[Files](t)(folder.Place(sellers, 0, ""))

	elsewhere := must[*Folder](t)(Open(folder.Dir))
	err := elsewhere.Update(func(m *Manifest) error {
		m.AddLine(discovery.Cells{"url": "https://east.example/mcp"})
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	must[Files](t)(folder.Place(sellers, 1, ""))

	saved := must[*Manifest](t)(elsewhere.Read())
	if len(saved.Lines) != 1 || len(saved.Sellers) != 2 {
		t.Errorf("the plan has %d lines and %d sellers, want 1 and 2", len(saved.Lines), len(saved.Sellers))
	}
}

func TestAFirstCheckLeavesTheManifestAlone(t *testing.T) {
	folder := newFolder(t)
	sellers := []Entry{seller("North", "north")}
	sellers[0].Asked = "first"
	if err := folder.NameFolders(sellers, func(int) bool { return true }); err != nil {
		t.Fatal(err)
	}
	before := must[os.FileInfo](t)(os.Stat(folder.Path(ManifestFile)))

	kept := must[Files](t)(folder.Place(sellers, 0, ""))
	if kept.HasEvidence() {
		t.Error("a seller that was only named has evidence")
	}
	if err := kept.SaveEvidence(&evidence.Record{}, "first"); err != nil {
		t.Fatal(err)
	}
	after := must[os.FileInfo](t)(os.Stat(folder.Path(ManifestFile)))
	if !os.SameFile(before, after) {
		t.Error("the manifest was written again")
	}

	sellers[0].Asked = "second"
	if kept := must[Files](t)(folder.Place(sellers, 0, "")); kept.Asked != "first" {
		t.Errorf("the evidence now passes for an answer to %q", kept.Asked)
	}
}
