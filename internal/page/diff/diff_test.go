package diff

import "testing"

func TestTheOldestDiffExpires(t *testing.T) {
	var store Store
	oldest, next := store.Keep(Diff{}), store.Keep(Diff{Settled: true})
	for range keptDiffs - 1 {
		store.Keep(Diff{})
	}
	if _, err := store.Get(oldest); err == nil {
		t.Error("the oldest diff is still kept")
	}
	if kept, err := store.Get(next); err != nil || !kept.Settled {
		t.Errorf("got %+v, %v for the next one", kept, err)
	}
}

func TestOnlyAWholeRecordProvesAnAbsence(t *testing.T) {
	alert := Pattern{Role: "alert"}
	if err := (Diff{Settled: true}).Excludes(alert); err != nil {
		t.Error(err)
	}
	for _, d := range []Diff{{Settled: false}, {Settled: true, Partial: true}} {
		if d.Excludes(alert) == nil {
			t.Errorf("%+v was taken as proof", d)
		}
	}
}
