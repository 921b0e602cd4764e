"""One question held against one book: its slice, with all that depends on the data worked out."""

from collections.abc import Sequence
from functools import cached_property

from core.loans.engine.axes import Axis, axis_of, field_axis
from core.loans.engine.compiler import Compiler
from core.loans.engine.evaluation import Evaluator, leaves
from core.loans.engine.fetching import Fetcher, Precomputed, Slice
from core.loans.engine.figures import Leaf, is_about_time
from core.loans.engine.refusals import Unanswerable
from core.loans.engine.stores import RowStore
from core.loans.engine.windows import snapshot_on
from core.loans.model.book import Book
from core.loans.model.calendars import moved_on
from core.loans.model.limitation import TIME_BAR
from core.loans.model.wording import Wording
from core.query import CohortQuery
from core.query import expressions as x
from core.value import Value

MAX_DIMENSIONS = 3
MAX_MEASURES = 12
COUNT = x.Named(name="loan_count")
_ENDINGS = {
    "status",
    "closure_d",
    "write_off_d",
    "charged_off_amnt",
    "recoveries",
    "written_off",
    "live",
    TIME_BAR,
}
_ENDING_SEGMENTS = {
    "live",
    "finished",
    "defaulted",
    "repaid",
    "prepaid",
    "in_default",
    "npa_or_written_off",
}


class Inquiry(Evaluator):
    def __init__(
        self, book: Book, store: RowStore, graph: Precomputed | None, query: CohortQuery
    ) -> None:
        super().__init__(Fetcher(Compiler(book), store, graph))
        self.book = book
        self.catalogue = self.compiler.catalogue
        self.words = Wording(book.model)
        nodes = list(x.walk(query))
        latest = book.model.latest
        if latest and any(isinstance(it, x.During) and it.moves_by for it in nodes):
            query = x.rewritten(
                query, lambda it: moved_on(it, latest) if isinstance(it, x.During) else it
            )
        self.asked = query
        """As it is put into words."""
        self._nodes = nodes

    @cached_property
    def query(self) -> CohortQuery:
        """With the book's averages and leading groups in place of their descriptions."""
        if any(isinstance(it, x.InTop | x.BookWide) for it in self._nodes):
            return x.rewritten(self.asked, self._resolved)
        return self.asked

    @cached_property
    def measures(self) -> tuple[x.Measure, ...]:
        query = self.query
        if len(query.measures) > MAX_MEASURES:
            raise Unanswerable(f"I can give up to {MAX_MEASURES} measures at once.")
        return tuple(dict.fromkeys(query.measures)) or (x.Named(name=self._usual_measure()),)

    @cached_property
    def slice(self) -> Slice:
        query = self.query
        groupings = tuple(dict.fromkeys(query.group_by))
        if len(groupings) > MAX_DIMENSIONS:
            raise Unanswerable(
                f"I can break loans down by up to {MAX_DIMENSIONS} things at once, not "
                f"{len(groupings)}. Drop one, or turn it into a filter."
            )
        sliced = self._plain(x.conjuncts(query.where))
        axes = tuple(
            axis_of(it, self.compiler, lambda name, count: self._quantiles(sliced, name, count))
            for it in groupings
        )
        floating = [axis for axis in axes if axis.floats]
        if len(floating) > 1 and self.model.snapshots:
            raise Unanswerable("I can follow the book by one length of period at a time.")
        if len({axis.name for axis in axes}) < len(axes):
            raise Unanswerable("That groups by the same thing in two ways. Choose one.")
        others = (query.order_by, *(it.measure for it in query.having))
        return self.settled(sliced.but(axes=axes), [*self.measures, *filter(None, others)])

    def settled(self, sliced: Slice, measures: Sequence[x.Measure]) -> Slice:
        """Whether it is about balances is decided once, so that a part and its whole agree."""
        kinds = {self.figure(leaf).kind for measure in measures for leaf in leaves(measure)}
        dated = sliced.as_of or any(axis.name.startswith("as_of") for axis in sliced.axes)
        dated = dated or any(getattr(it, "column", None) == "as_of" for it in self._nodes)
        standing = "balance" in (*kinds, self.fetcher.narrowing(sliced)) or bool(dated)
        return sliced.but(standing=standing)

    def axis(self, name: str) -> Axis:
        return field_axis(name, self.compiler)

    def leaders(
        self,
        sliced: Slice,
        by: x.Measure,
        order: str,
        count: int,
        having: Sequence[x.Having] = (),
    ) -> list[x.Scalar]:
        """The leading values of a slice's one axis, which may have millions."""
        (axis,) = sliced.axes
        if isinstance(by, Leaf) and axis.column and not axis.column.values:
            tests = [
                f"{self.figure(it.measure).sql['value']} {it.op.replace('!=', '<>')} "
                + self.compiler.term(it.value).sql
                for it in having
                if isinstance(it.measure, Leaf) and isinstance(it.value, int | float)
            ]
            way = "ASC" if order == "lowest" else "DESC"
            tail = f"HAVING {' AND '.join([f'{axis.sql} IS NOT NULL', *tests])}\n"
            sliced = sliced.but(tail=f"{tail}ORDER BY 2 {way} NULLS LAST, 1 LIMIT {count}")
        found = [(k, v) for (k,), v in self.numbers(by, sliced).items() if None not in (k, v)]
        found.sort(key=lambda it: (it[1] if order == "lowest" else -it[1], axis.place(it[0])))
        return [value for code, _ in found[:count] if (value := axis.value(code)) is not None]

    def _plain(self, where: tuple[x.Condition, ...]) -> Slice:
        query, model = self.asked, self.model
        as_of, since = (day and snapshot_on(day, model) for day in (query.as_of, query.since))
        conditions = [it for it in self._nodes if not isinstance(it, x.Aggregate | x.Listing)]
        named = {
            getattr(it, slot, None) for it in conditions for slot in ("field", "column", "left")
        }
        segments = {it.name for it in conditions if isinstance(it, x.InSegment)}
        ended = (named | {*query.keys}) & _ENDINGS or segments & _ENDING_SEGMENTS
        return Slice(
            where=where, as_of=as_of, since=since, live_only=model.has("live") and not ended
        )

    def _usual_measure(self) -> str:
        query, held = self.query, self.catalogue.measures
        judged = query.analysis != "table" or (query.order and not query.listing)
        if "par30" in held:
            return "par30" if judged and query.analysis != "ecl" else "loan_count"
        # Within one status the default rate is all or nothing, which tells nobody anything.
        by_status = "status" in (*query.keys, *x.fields_in(query.where)) or any(
            isinstance(it, x.InSegment) and it.name in _ENDING_SEGMENTS for it in self._nodes
        )
        if query.analysis == "table" and (by_status or "default_rate" not in held or query.listing):
            return "loan_count"
        return "default_rate"

    def _resolved(self, node: Value) -> Value:
        if isinstance(node, x.InTop):
            others = tuple(
                part
                for part in x.conjuncts(self.asked.where)
                if not any(isinstance(it, x.InTop | x.BookWide) for it in x.walk(part))
            )
            sliced = self._plain(others).but(axes=(self.axis(node.field),))
            top = self.leaders(self.settled(sliced, [node.by]), node.by, node.order, node.count)
            if not (sliced.axes[0].column and sliced.axes[0].column.type == "id"):
                named = self.words.condition(x.OneOf(field=node.field, values=tuple(top)))
                self.notes[f"Those are {named.replace(' or ', ' and ')}."] = None
            picked = x.OneOf(field=node.field, values=tuple(top))
            self.words.worked_out[picked] = node
            return picked
        if isinstance(node, x.Compare | x.Arithmetic):
            left, right = (self._book_wide(it) for it in (node.left, node.right))
            return node.but(left=left, right=right)
        return node

    def _book_wide(self, term: x.Term) -> x.Term:
        if not isinstance(term, x.BookWide):
            return term
        whole = self.settled(self._plain(()), [term.measure])
        if not self.is_fact(term.measure, whole):
            whole = whole.but(where=tuple(filter(is_about_time, x.conjuncts(self.asked.where))))
        value: float | None = self.numbers(term.measure, whole).get(())
        if value is None:
            raise Unanswerable(f"The book has no {self.words.measure(term.measure)}.", "not_found")
        self.notes[f"The book's {self.words.measure(term.measure)} is {value:,.2f}."] = None
        return value

    def _quantiles(self, sliced: Slice, name: str, count: int) -> list[float]:
        ranks = (100 * n / count for n in range(1, count))
        cuts = [x.Aggregate(function="percentile", of=name, percentile=rank) for rank in ranks]
        found = self.parts(self.settled(sliced, cuts), [(cut, "value") for cut in cuts])
        return [float(f"{it[()]:.6g}") for it in found if it.get(()) is not None]
