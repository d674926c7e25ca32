package teamdb

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"sync"
	"testing"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/library"
	"example.com/tickmark/internal/postgresdb"
	"example.com/tickmark/internal/postgresdb/postgrestest"
	"example.com/tickmark/tools/portfolio"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// A team is one database, reached through a relay.
type team struct {
	*testing.T
	relay *postgrestest.Relay
}

func (t team) data(owner string) Data {
	pool := must(postgresdb.Open(t.Context(), t.relay.URL))
	t.Cleanup(pool.Close)
	return must(Open(t.Context(), pool, owner))
}

// machine returns a new, empty copy of an owner's library.
func (t team) machine(owner string) *library.Library {
	l := must(library.OpenCopy(t.Context(), filepath.Join(t.TempDir(), "library.db"), t.data(owner).Journal()))
	t.Cleanup(func() { l.Close() })
	return l
}

// lose drops the reply to the next request that contains marker.
func (t team) lose(marker string) {
	lost := make(chan struct{}, 1)
	t.relay.Intercept(marker, func() bool { lost <- struct{}{}; return false })
	t.Cleanup(func() {
		if len(lost) == 0 {
			t.Errorf("no request contained %q", marker)
		}
	})
}

func (t team) add(l *library.Library, id, company string) {
	header := filings.Header{ID: id, File: id + ".pdf", Kind: filings.KindFiling, Company: filings.Company{Name: company}}
	if _, added, err := l.Add(t.Context(), &filings.Document{Header: header, Pages: []filings.Page{{Number: 1, Text: "text of " + id}}}); !added {
		t.Errorf("%s was not added: %v", id, err)
	}
}

func TestData(t *testing.T) {
	server := postgrestest.Start(t)
	for name, test := range map[string]func(team){
		"every machine derives the same library":      team.sameLibrary,
		"a copy follows a restored database":          team.restored,
		"accounts imported at once are all kept":      team.imports,
		"a report is saved once and keeps the former": team.reports,
	} {
		t.Run(name, func(t *testing.T) { test(team{t, server.Relay(server.NewDatabase())}) })
	}
}

func (t team) sameLibrary() {
	ctx, first, second := t.Context(), t.machine("ann"), t.machine("ann")
	t.lose("left-3")
	var adding sync.WaitGroup
	for i := range 12 {
		adding.Go(func() { t.add(first, fmt.Sprint("left-", i), fmt.Sprintf("Acme %c Inc.", 'A'+i)) })
		adding.Go(func() { t.add(second, fmt.Sprint("right-", i), fmt.Sprintf("Bolt %c Inc.", 'A'+i)) })
	}
	adding.Wait()
	check(second.Remove(ctx, "left-0", "left-1"))
	t.add(first, "left-1", "Acme B Inc.")
	must(first.Correct(ctx, "right-2", library.Correction{Company: "Acme C Inc.", Form: "10-Q"}))
	check(first.SetDirectory(ctx, []filings.Company{{CIK: 1, Name: "Old Corp"}}))
	check(second.SetDirectory(ctx, []filings.Company{{CIK: 2, Name: "New Corp"}}))
	check(second.Register(ctx, filings.Company{CIK: 7, Name: "Bolt A Inc.", Tickers: []string{"BOLT"}}))
	if _, err := first.Correct(ctx, "left-0", library.Correction{Form: "10-Q"}); !errors.Is(err, library.ErrNotHeld) {
		t.Errorf("correcting a removed document gave %v", err)
	}

	want := must(first.Documents(ctx, 0))
	for _, l := range []*library.Library{second, t.machine("ann")} {
		if got := must(l.Documents(ctx, 0)); len(got) != 23 || !reflect.DeepEqual(got, want) {
			t.Errorf("got  %+v\nwant %+v", got, want)
		}
		page, fixed, listed := must(l.Pages(ctx, "left-1"))[0], must(l.Document(ctx, "right-2")), must(l.Directory(ctx))
		if page.Text != "text of left-1" || fixed.Form != "10-Q" || fixed.Company.Name != "Acme C Inc." || len(listed) != 1 || listed[0].CIK != 2 {
			t.Errorf("page %+v, corrected %+v, directory %+v", page, fixed, listed)
		}
	}
	if others := must(t.machine("bob").Documents(ctx, 0)); len(others) != 0 {
		t.Errorf("another owner has %+v", others)
	}
	if kept := must(postgresdb.One[int](ctx, t.data("ann").pool, `SELECT count(bulk) FROM tickmark_library`)); kept != 24 {
		t.Errorf("the database keeps %d contents, not those of 23 documents and a directory", kept)
	}
}

func (t team) restored() {
	stale := t.machine("ann")
	t.add(stale, "backed-up", "Acme Inc.")
	t.add(stale, "lost", "Bolt Inc.")
	must(stale.Companies(t.Context()))
	postgrestest.Exec(t, t.relay.URL, `DELETE FROM tickmark_library WHERE position > 1`)
	t.add(t.machine("ann"), "later", "Cog Inc.")
	if got := must(stale.Companies(t.Context())); len(got) != 2 || got[1].Name != "Cog Inc." {
		t.Errorf("the copy has %+v", got)
	}
}

func (t team) imports() {
	ctx, store := t.Context(), portfolio.Store{Keeper: t.data("ann").Accounts()}
	var importing sync.WaitGroup
	for i := range 8 {
		importing.Go(func() {
			must(store.Import(ctx, []portfolio.Account{{Name: fmt.Sprint("fund ", i), Key: fmt.Sprint(i)}}))
		})
	}
	importing.Wait()
	t.lose("fund 0")
	must(store.Remove(ctx, "fund 3"))
	if own, others := must(store.Accounts(ctx)), must(t.data("bob").Accounts().Accounts(ctx)); len(own) != 7 || len(others) != 0 {
		t.Errorf("the owner has %d accounts and another %d", len(own), len(others))
	}
}

func (t team) reports() {
	ctx, ann := t.Context(), t.data("ann")
	if must(ann.SaveReport(ctx, "q2/a.md", ".aside/1", "old")) {
		t.Error("a new report replaced one")
	}
	t.lose(".aside/2")
	replaced := must(ann.SaveReport(ctx, "q2/a.md", ".aside/2", "new\x00"))
	former := must(postgresdb.One[[]byte](ctx, ann.pool, `SELECT content FROM tickmark_reports WHERE name = '.aside/2'`))
	if current := must(ann.ReadReport(ctx, "q2/a.md")); !replaced || string(current) != "new\x00" || string(former) != "old" {
		t.Errorf("replaced %v, current %q, former %q", replaced, current, former)
	}
	for _, name := range []string{"q2", "q2/a.md/b.md"} {
		if _, err := ann.SaveReport(ctx, name, ".aside/3", "x"); err == nil {
			t.Errorf("%q was saved", name)
		}
	}
	must(ann.SaveReport(ctx, "b.md", ".aside/4", "other"))
	if named := must(ann.Reports(ctx, "b.md", ".aside/2", "\x00", "\xff")); len(named) != 1 || named[0].Name != "b.md" || named[0].Size != int64(len("other")) {
		t.Errorf("asking for b.md read %v", named)
	}
	if others := must(t.data("bob").Reports(ctx)); len(others) != 0 {
		t.Errorf("another owner has %v", others)
	}
}
