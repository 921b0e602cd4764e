"""Answers that no backend gives: help, a refusal, and a question back."""

from core.answer import Answer, Step
from core.query import HelpQuery, Query, Reading, UnknownQuery
from core.routing.wording import put_into_words

ABOUT = (
    "I answer questions about the loan book, score applications, quote Indian statutes "
    "and search judgments."
)
_HINTS = (
    "Follow up in the thread: “only in 2011”, “what if income were 120k”, “and the reasoning?”. "
    "Drop a judgment to read it by role, an agreement for its key terms, a notice to have it "
    "checked, or a CSV of applications to have it scored."
)


def help_answer(examples: dict[str, tuple[Step, ...]]) -> Answer:
    listed = [
        "\n".join([heading, *(f"  • {step.label}" for step in steps)])
        for heading, steps in examples.items()
    ]
    return Answer(
        query=HelpQuery(),
        read_as="Help",
        summary=f"{ABOUT} Ask in plain words, for example:",
        detail="\n".join(listed),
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


def explain_unsupported(query: Query) -> Answer:
    rest = query.but(unsupported=())
    words = ", ".join(f"“{words}”" for words in query.unsupported)
    them = "it" if len(query.unsupported) == 1 else "them"
    return Answer(
        query=query,
        status="unsupported",
        read_as=f"Read as: {put_into_words(rest)} · not understood: {words}",
        summary=(
            f"I can't honour {words}: I found nothing in the loaded data that matches {them}, "
            f"and an answer without {them} would be to a different question."
        ),
        steps=(Step(label=f"Answer without {them}", query=rest),),
        items=(rest,),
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
