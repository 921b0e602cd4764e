"""Answers that no backend gives: help, a refusal, and a question back."""

from collections.abc import Sequence

from core.answer import Answer, Step
from core.query import HelpQuery, Query, Reading, Suggestion, Synonym, SynonymQuery, UnknownQuery
from core.routing.wording import put_into_words
from core.storage.synonyms import ConfirmedSynonyms
from core.text.prose import counted, quoted

ABOUT = (
    "I answer questions about the loan book, score applications, quote Indian statutes "
    "and search judgments."
)
_HINTS = (
    "Follow up in the thread: “top 5”, “what if the term were 36 months”, “and the reasoning?”. "
    "Drop a judgment to read it by role, an agreement for its key terms, a notice to have it "
    "checked, or a CSV of applications to have it scored."
)


def help_answer(examples: dict[str, tuple[Step, ...]], contents: Sequence[str]) -> Answer:
    listed = [
        "\n".join([heading, *(f"  • {step.label}" for step in steps)])
        for heading, steps in examples.items()
    ]
    return Answer(
        query=HelpQuery(),
        read_as="Help",
        summary=f"{ABOUT} Ask in plain words, for example:",
        detail="\n".join(
            [
                *listed,
                *(["In this book"] if contents else []),
                *(f"  • {line}" for line in contents),
            ]
        ),
        notes=(_HINTS,),
        source="Munshi gives neither legal advice nor a lending decision.",
        steps=tuple(steps[0] for steps in examples.values()),
    )


def decline(query: UnknownQuery, steps: tuple[Step, ...]) -> Answer:
    nearest = "\n".join(f"  • {step.label}" for step in steps)
    return Answer(
        query=query,
        status="unsupported",
        read_as="Not something I can answer",
        summary=query.reason or f"I don't know how to answer that. {ABOUT}",
        detail=f"The nearest questions that work:\n{nearest}" if steps else "",
        steps=(*steps, Step(label="What can I ask?", query=HelpQuery())),
        items=tuple(step.query for step in steps),
    )


def explain_unsupported(query: Query, rest_in_words: str) -> Answer:
    rest = query.but(unsupported=())
    words = quoted(query.unsupported)
    them = "it" if len(query.unsupported) == 1 else "them"
    return Answer(
        query=query,
        status="unsupported",
        read_as=f"Read as: {rest_in_words} · not understood: {words}",
        summary=(
            f"I can't honour {words}: I found nothing in the loaded data that matches {them}, "
            f"and an answer without {them} would be to a different question."
        ),
        steps=(Step(label=f"Answer without {them}", query=rest),),
        items=(rest,),
    )


def asking_back(refusal: Answer, suggestions: Sequence[Suggestion]) -> Answer:
    """A refusal, with the nearest things that can be asked as its first buttons."""
    steps = tuple(Step(label=each.label, query=each.query) for each in suggestions)
    return refusal.but(
        summary=f"{refusal.summary} Did you mean one of these?",
        detail="\n".join(f"{n}. {step.label}" for n, step in enumerate(steps, start=1)),
        steps=(*steps, *refusal.steps),
        items=tuple(step.query for step in steps),
    )


def confirmed(synonym: Synonym) -> str:
    return (
        f"From now on I read “{synonym.phrase}” as “{synonym.meaning}”, for everyone here. "
        f"To undo that, say “forget the synonym {synonym.phrase}”."
    )


def synonyms_answer(query: SynonymQuery, synonyms: ConfirmedSynonyms) -> Answer:
    if query.forget and synonyms.forget(query.forget):
        return Answer(query=query, summary=f"I have forgotten “{query.forget}”.")
    held = synonyms.all()
    missing = f"I have no synonym “{query.forget}”. " if query.forget else ""
    return Answer(
        query=query,
        status="not_found" if query.forget else "answered",
        summary=f"{missing}This workspace has confirmed {counted(len(held), 'synonym')}.",
        detail="\n".join(f"  • “{phrase}” means {meaning}" for phrase, meaning in held.items()),
    )


def ask_which(reading: Reading) -> Answer:
    options = (reading.query, *reading.rivals)
    steps = tuple(Step(label=put_into_words(option), query=option) for option in options)
    return Answer(
        query=reading.query,
        status="needs_input",
        read_as=f"{len(options)} possible readings",
        summary="That can be read in more than one way. Which do you mean?",
        detail="\n".join(f"{n}. {step.label}" for n, step in enumerate(steps, start=1)),
        steps=steps,
        items=options,
    )
