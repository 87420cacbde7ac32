package files_test

import (
	"archive/tar"
	"archive/zip"
	"io/fs"
	"os"
	"strings"
	"testing"
)

// zipOf stores each entry with its name's last byte as its content.
func (w workspace) zipOf(headers ...zip.FileHeader) string {
	var data strings.Builder
	archive := zip.NewWriter(&data)
	for _, header := range headers {
		create := archive.CreateHeader
		if header.UncompressedSize64 > 0 {
			create = archive.CreateRaw
		}
		content, err := create(&header)
		w.must(err)
		_, err = content.Write([]byte(header.Name[len(header.Name)-1:]))
		w.must(err)
	}
	w.must(archive.Close())
	return data.String()
}

func TestArchivesComeBackWhole(t *testing.T) {
	for _, name := range []string{"out.zip", "out.tar.gz"} {
		w := newWorkspace(t, "자료/보고서.txt", "1", "자료/sub/run.sh", "2", "자료/~$lock.xlsx", "", "b.txt", "3")
		w.must(os.Mkdir(w.abs("자료/empty"), 0o777))
		w.must(os.Chmod(w.abs("자료/sub/run.sh"), 0o700))
		w.gives("3", "files", "archive_create", "paths", ".", "output", name)
		w.refuses("already exists", "archive_create", "paths", "b.txt", "output", name)
		w.gives("3", "files", "archive_create", "paths", ".", "output", name, "overwrite", true)
		w.gives(`["b.txt","자료/sub/run.sh","자료/보고서.txt"]`, "paths", "archive_extract", "path", name, "list", true)
		w.gives("false", "exists", "file_info", "path", "out")
		w.run("archive_extract", "path", name)
		w.contains("out", "b.txt=3 자료/sub/run.sh=2 자료/보고서.txt=1")
		same(t, w.stat("out/자료/empty").IsDir(), true)
		same(t, w.stat("out/자료/sub/run.sh").Mode(), w.stat("자료/sub/run.sh").Mode())
		w.refuses("out/b.txt already exists", "archive_extract", "path", name)
		w.refuses("same name", "archive_create", "paths", []any{"b.txt", "out/b.txt"}, "output", "two.zip")
	}
}

func TestZipsFromOtherSystems(t *testing.T) {
	w := newWorkspace(t)
	w.put("win.zip", w.zipOf(zip.FileHeader{Name: cp949(`똠 폴더\견적서.a`), NonUTF8: true}, zip.FileHeader{Name: cp949("책.b"), NonUTF8: true}))
	w.put("mac.zip", w.zipOf(zip.FileHeader{Name: "\u1112\u1161\u11ab.c", NonUTF8: true}, zip.FileHeader{Name: "__MACOSX/._x"}))
	w.run("archive_extract", "path", "win.zip", "to", "out")
	w.run("archive_extract", "path", "mac.zip", "to", "out")
	w.contains("out", "똠 폴더/견적서.a=a 책.b=b 한.c=c")
}

func TestBadArchives(t *testing.T) {
	w, good := newWorkspace(t), zip.FileHeader{Name: "good"}
	for _, c := range []struct {
		want   string
		header zip.FileHeader
	}{
		{"leads out", zip.FileHeader{Name: "a/../../x"}}, {"leads out", zip.FileHeader{Name: `..\x`}}, {"leads out", zip.FileHeader{Name: "C:x"}},
		{"leads out", zip.FileHeader{Name: w.abs("x")}}, {"two things", zip.FileHeader{Name: "good/x"}},
		{"password", zip.FileHeader{Name: "x", Flags: 1}}, {"zip bomb", zip.FileHeader{Name: "x", UncompressedSize64: 1 << 30, CompressedSize64: 1}},
		{"damaged", zip.FileHeader{Name: "x", UncompressedSize64: 1, CompressedSize64: 1, CRC32: 1}},
	} {
		w.put("in/t.zip", w.zipOf(good, c.header))
		w.refuses(c.want, "archive_extract", "path", "in/t.zip", "to", "out/t")
		w.must(os.RemoveAll(w.abs("in")))
		w.contains(".", "")
	}
	w.put("t.zip", w.zipOf(good)[:40])
	w.refuses("cut short", "archive_extract", "path", "t.zip")
	w.put("t.7z", "7z")
	w.refuses("not a zip", "archive_extract", "path", "t.7z")
}

func TestArchivesMakeAndFollowNoLinks(t *testing.T) {
	w := newWorkspace(t, "kept/k", "1")
	link := zip.FileHeader{Name: "link"}
	link.SetMode(fs.ModeSymlink | 0o777)
	w.put("z.zip", w.zipOf(link, zip.FileHeader{Name: "sub/x"}))
	w.gives(`["link"]`, "skipped", "archive_extract", "path", "z.zip")
	var data strings.Builder
	archive := tar.NewWriter(&data)
	w.must(archive.WriteHeader(&tar.Header{Name: "hard", Typeflag: tar.TypeLink, Linkname: "../kept/k"}))
	w.must(archive.Close())
	w.put("t.tar", data.String())
	w.gives(`["hard"]`, "skipped", "archive_extract", "path", "t.tar")
	w.link("t/sub", w.abs("kept"))
	w.refuses("through a link", "archive_extract", "path", "z.zip", "to", "t")
	w.contains("kept", "k=1")
}
