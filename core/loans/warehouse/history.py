"""The columns of running loans, as window functions over a table of snapshots.

A load from files works them out month by month. Here each is one expression, with the same value.
"""

from collections.abc import Iterator

from core.loans.ingest.storing.live import CLOSED, WRITTEN_OFF, LiveColumns
from core.loans.ingest.storing.snapshots import OFF_THE_BOOK, ONLY_WHILE_LIVE
from core.loans.model.sql import literal
from core.loans.warehouse.layers import Layer, Reach
from core.loans.warehouse.source import LAST, NUMBER

_LOAN = f"OVER (PARTITION BY loan_id ORDER BY {NUMBER})"


class LiveLayers(LiveColumns):
    def layers(self) -> Iterator[Layer]:
        standing, arrears, classes = self._steps()
        described = self.described()
        yield Layer(columns=standing | ({"loan_key": "loan_id"} if self.panel else {}))
        if self.panel:
            follows = f"COALESCE(LAG({NUMBER}) {_LOAN} = {NUMBER} - 1, FALSE)"
            yield Layer(columns={"_follows": follows}, reach=Reach.NEIGHBOURS)
            # With this, the rule gives the loans that are NPAs whatever they were before.
            yield Layer(columns={"prev_npa": "CASE WHEN _follows THEN 0 END"})
        yield Layer(columns=arrears)
        if "npa" in described and not self._own_npa():
            yield from self._spread_npa()
        if self.panel and self._has("dpd"):
            yield Layer(columns={"earlier_peak": f"MAX(dpd) {_LOAN}"}, reach=Reach.HISTORY)
        yield Layer(columns=classes)
        if self.panel:
            yield self._neighbours()

    def last_seen(self) -> Iterator[Layer]:
        """Each loan once. One that has left the table is off the book, whatever its last row."""
        if not self.panel:
            return
        yield Layer(columns={"_next": f"LEAD({NUMBER}) {_LOAN}"}, reach=Reach.HISTORY)
        ended = {**OFF_THE_BOOK, **dict.fromkeys(ONLY_WHILE_LIVE, "NULL")}
        held = {*self.columns, *self.described()}
        changed = {
            name: f"CASE WHEN {NUMBER} = {LAST} THEN {name} ELSE {value} END"
            for name, value in ended.items()
            if name in held
        }
        yield Layer(columns=changed, where="_next IS NULL")

    def _spread_npa(self) -> Iterator[Layer]:
        """One NPA makes NPAs of all its borrower's loans, until none of them is in arrears."""
        if self._has("borrower_id"):
            alone = "CASE WHEN borrower_id IS NULL THEN loan_id END"
            borrower = f"borrower_id, {alone}" if self.panel else "borrower_id"
        else:
            borrower = "loan_id"
        if not self.panel:
            tainted = f"borrower_id IS NOT NULL AND MAX(npa) OVER (PARTITION BY {borrower}) = 1"
            if self._has("borrower_id"):
                yield Layer(columns={"npa": f"CAST(npa = 1 OR live = 1 AND {tainted} AS INT)"})
            return
        owing = f"live = 1 AND dpd > 0 AND _follows AND LAG(live) {_LOAN} = 1"
        yield Layer(columns={"_owing": f"CASE WHEN {owing} THEN 1 ELSE 0 END"}, reach=Reach.HISTORY)
        yield Layer(columns={"_owing": f"MAX(_owing) OVER (PARTITION BY {borrower}, {NUMBER})"})
        so_far = f"OVER (PARTITION BY {borrower} ORDER BY {NUMBER})"
        slipped = f"COALESCE(MAX(CASE WHEN npa = 1 THEN {NUMBER} END) {so_far}, -1)"
        cleared = f"COALESCE(MAX(CASE WHEN _owing = 0 THEN {NUMBER} END) {so_far}, 0)"
        yield Layer(columns={"npa": f"CAST(live = 1 AND {slipped} >= {cleared} AS INT)"})

    def _neighbours(self) -> Layer:
        columns = {
            previous: f"CASE WHEN _follows THEN LAG({name}) {_LOAN} END"
            for name, previous in self._previous(self.described()).items()
        }
        state = (
            f"CASE WHEN live = 1 THEN dpd_bucket WHEN written_off = 1 THEN {literal(WRITTEN_OFF)} "
            f"ELSE {literal(CLOSED)} END"
        )
        if self._has("dpd"):
            columns["next_bucket"] = (
                f"CASE WHEN live = 0 OR {NUMBER} = {LAST} THEN NULL "
                f"WHEN LEAD({NUMBER}) {_LOAN} = {NUMBER} + 1 THEN LEAD({state}) {_LOAN} "
                f"ELSE {literal(CLOSED)} END"
            )
        return Layer(columns=columns, reach=Reach.NEIGHBOURS)
