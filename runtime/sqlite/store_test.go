package sqlite

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	goruntime "runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/tickmark/internal/sqlitedb"
	"example.com/tickmark/runtime"
	"example.com/tickmark/runtime/internal/stored"
	"example.com/tickmark/runtime/runtimetest"
)

func open(t *testing.T, path string) *Store {
	t.Helper()
	store, err := Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { store.Close() })
	return store
}

func tempPath(t *testing.T) string { return filepath.Join(t.TempDir(), "threads.db") }

func ask(t *testing.T, store *Store, thread, question string) error {
	t.Helper()
	agent, err := runtime.New(t.Context(), runtime.Config{Model: runtimetest.Always(runtimetest.Say("an answer")), Store: store})
	if err != nil {
		t.Fatal(err)
	}
	_, err = agent.Ask(t.Context(), thread, question)
	return err
}

// noise returns text that does not compress away.
func noise(length int) string {
	random := rand.New(rand.NewPCG(1, uint64(length)))
	letters := make([]byte, length)
	for i := range letters {
		letters[i] = 'a' + byte(random.IntN(26))
	}
	return string(letters)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got error %v, want one that says %q", err, text)
	}
}

func TestCheckpointer(t *testing.T) {
	runtimetest.Checkpointer(t, func(t *testing.T) runtime.Checkpointer { return open(t, tempPath(t)) })
}

func TestTwoPathsToOneFileShareTheClaim(t *testing.T) {
	path, link := tempPath(t), tempPath(t)
	writer, err := open(t, path).Claim(t.Context(), "a")
	must(t, err)
	defer writer.Close()
	if err := os.Symlink(path, link); err != nil {
		t.Skip("needs symbolic links:", err)
	}
	if _, err := open(t, link).Claim(t.Context(), "a"); !errors.Is(err, runtime.ErrBusy) {
		t.Errorf("got %v, want busy", err)
	}
}

func TestFullDiskIsNamedAndLosesNothing(t *testing.T) {
	store := open(t, tempPath(t))
	must(t, ask(t, store, "a", "first"))
	_, err := store.commits.conn.ExecContext(t.Context(), `PRAGMA max_page_count = 1`)
	must(t, err)
	wantError(t, ask(t, store, "a", noise(500_000)), "the disk is full")

	events, err := store.Events(t.Context(), "a", 0)
	must(t, err)
	if last := events[len(events)-1].Outcome; last == nil || last.Answer != "an answer" {
		t.Errorf("the first turn is not the end of the log: %+v", events)
	}
	must(t, ask(t, store, "a", "a short one still fits"))
}

func bodiesOf(t *testing.T, store *Store, thread string) [][]byte {
	t.Helper()
	bodies, err := sqlitedb.All(t.Context(), store.db, sqlitedb.Column[[]byte], `SELECT body FROM events JOIN threads ON number = key >> 32 WHERE id = ? ORDER BY key`, thread)
	must(t, err)
	return bodies
}

func TestDamageIsNamedAndLeftAlone(t *testing.T) {
	hollow, err := stored.Encode(0, []runtime.Event{{Type: runtime.EventReply, Seq: 1}})
	must(t, err)
	for name, damage := range map[string]string{
		"cut entry":     `UPDATE events SET body = substr(body, 1, 20) WHERE key & 255 = 3`,
		"empty entry":   `UPDATE events SET body = x'' WHERE key & 255 = 3`,
		"hollow entry":  fmt.Sprintf(`UPDATE events SET body = x'%x' WHERE key & 255 = 3`, hollow[0]),
		"missing entry": `DELETE FROM events WHERE key & 255 = 2`,
	} {
		t.Run(name, func(t *testing.T) {
			store := open(t, tempPath(t))
			must(t, ask(t, store, "a", "first"))
			_, err := store.db.Exec(damage)
			must(t, err)
			wantError(t, ask(t, store, "a", "second"), `thread "a" is damaged at entry 3`)
			must(t, ask(t, store, "b", "other threads still work"))
		})
	}
}

func TestNoChangedByteChangesAnEntryUnnoticed(t *testing.T) {
	store := open(t, tempPath(t))
	const question = "Was revenue 245,122 million?"
	must(t, ask(t, store, "a", question))
	body := bodiesOf(t, store, "a")[1]
	whole, err := stored.Event("a", 2, body)
	if must(t, err); whole.Text != question {
		t.Fatalf("the second entry is %+v", whole)
	}
	for at := range body {
		body[at] ^= 1
		if e, err := stored.Event("a", 2, body); err == nil && !reflect.DeepEqual(e, whole) {
			t.Errorf("a change to byte %d reads as %+v", at, e)
		}
		body[at] ^= 1
	}
}

func TestACutRowIsNamed(t *testing.T) {
	store := open(t, tempPath(t))
	must(t, ask(t, store, "a", "first"))
	row, err := store.Thread(t.Context(), "a")
	must(t, err)
	for length := range len(encodeRow(row)) {
		_, err := store.db.Exec(`UPDATE threads SET row = ?`, encodeRow(row)[:length])
		must(t, err)
		_, err = store.Thread(t.Context(), "a")
		wantError(t, err, "damaged")
	}
}

func TestForeignFilesAreRefusedUntouched(t *testing.T) {
	newer, garbage := tempPath(t), tempPath(t)
	store := open(t, newer)
	_, err := store.db.Exec(`PRAGMA user_version = 99`)
	must(t, errors.Join(err, store.Close(), os.WriteFile(garbage, bytes.Repeat([]byte("not a database "), 500), 0o600)))
	for path, message := range map[string]string{newer: "newer release", garbage: "damaged"} {
		before, _ := os.ReadFile(path)
		_, err := Open(t.Context(), path)
		wantError(t, err, message)
		if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
			t.Errorf("the file refused as %q was changed", message)
		}
	}
}

func TestFilesArePrivateAndDeletedTextIsGone(t *testing.T) {
	path := tempPath(t)
	store := open(t, path)
	for i := range 20 {
		must(t, ask(t, store, "secret", "confidential "+noise(2000<<(i%3))))
		must(t, ask(t, store, "kept", "ordinary"))
	}
	traces := [][]byte{[]byte("confidential")}
	for _, body := range bodiesOf(t, store, "secret") {
		if len(body) > 1000 {
			traces = append(traces, body[200:232], body[len(body)-32:])
		}
	}
	must(t, store.Delete(t.Context(), "secret"))
	files, _ := filepath.Glob(path + "*")
	for _, file := range files {
		info, err := os.Stat(file)
		must(t, err)
		if goruntime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", file, info.Mode())
		}
		if content, _ := os.ReadFile(file); slices.ContainsFunc(traces, func(trace []byte) bool { return bytes.Contains(content, trace) }) {
			t.Errorf("%s still holds the deleted thread's text", file)
		}
	}
}

func TestTheWriteAheadLogIsReusedAndLeavesWithTheStore(t *testing.T) {
	path := tempPath(t)
	store := open(t, path)
	w, err := store.Claim(t.Context(), "a")
	must(t, err)
	for i := range int64(4 * checkpointEvery) {
		must(t, w.Append(t.Context(), runtime.Thread{Status: runtime.Running}, []runtime.Event{{Type: runtime.EventNotice, Seq: i + 1}}))
	}
	log, err := os.Stat(path + "-wal")
	if must(t, err); log.Size() > 2*checkpointEvery*4096 {
		t.Errorf("the write-ahead log has grown to %d bytes", log.Size())
	}
	must(t, errors.Join(w.Close(), store.Close()))
	if left, _ := filepath.Glob(path + "-[ws]*"); len(left) > 0 {
		t.Errorf("closing left %q", left)
	}
}

func TestJoinedRowsKeepEveryByte(t *testing.T) {
	store := open(t, tempPath(t))
	var want []runtime.Thread
	for i, text := range []string{"\x00", "a\x00b 12 ", "\xff\xfe", "", strings.Repeat("é", 5000)} {
		at := time.UnixMicro(int64(-i)).UTC()
		row := runtime.Thread{ID: fmt.Sprint("t", i), Status: runtime.Done, Title: text, Labels: map[string]string{"last": text}, Created: at, Updated: at}
		writer, err := store.Claim(t.Context(), row.ID)
		must(t, err)
		must(t, errors.Join(writer.Append(t.Context(), row, []runtime.Event{{Type: runtime.EventQuestion, Seq: 1}}), writer.Close()))
		want = append(want, row)
	}
	if got, err := store.Threads(t.Context()); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %.40v, %v", got, err)
	}
}
