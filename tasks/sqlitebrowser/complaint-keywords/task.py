"""A frequency list is drawn from a corpus in DB Browser, and its keyness is worked out in Calc."""

from wgym_desktop.apps_setup import pair
from wgym_desktop.apps_setup.calc import claims as workbook
from wgym_desktop.apps_setup.calc import gestures as calc
from wgym_desktop.apps_setup.calc import stages
from wgym_desktop.apps_setup.calc.gestures import paste
from wgym_desktop.apps_setup.calc.inputs import inputs
from wgym_desktop.apps_setup.calc.stages import Column
from wgym_desktop.apps_setup.sqlitebrowser import gestures as browser
from wgym_desktop.apps_setup.sqlitebrowser.behaviour import Probe, view
from wgym_desktop.apps_setup.sqlitebrowser.claims import PLAIN_INDEX
from wgym_desktop.apps_setup.sqlitebrowser.gestures import MAIN_WINDOW, SQL_TAB, copy_results, execute_sql
from wgym_desktop.apps_setup.sqlitebrowser.stages import by_sql
from wgym_desktop.checkers.delimited.claims import rows_exported
from wgym_desktop.sdk import (
    Click,
    Expect,
    FactPath,
    Facts,
    Find,
    Free,
    Oracle,
    Say,
    Work,
    Workflow,
    company_for,
    nothing_else_changed,
    press,
    write,
)

from .scenario import DATABASE, Corpus

BROWSER, CALC = pair.members(browser.IN_PAIR, calc.IN_PAIR)
VIEW, EXPORT = "noun_counts", "output/noun_counts.csv"

REQUEST = f"""\
We want to know which nouns set our customers' complaints apart from their reviews, by the method in \
input/method.pdf, which the Documents button on the taskbar shows. The tagged corpus, corpus.db, is open in \
DB Browser for SQLite. Store the method's frequency list in it as a view named {VIEW}, with the columns \
lemma, complaints and reviews, and write the changes. Our linguist wants the same list, under the same \
headings, as comma-separated text in /home/user/Desktop/{EXPORT}. The list may be built on other new views. \
Change nothing else in the database, and add no table.

input/keywords.ods is open in Calc. Its sheet Keywords should have one row for each lemma of that list, with \
its counts under Complaints and Reviews, and its Likelihood and Log ratio, each shown right to two decimals. \
Sort the rows by Log ratio, highest first. {workbook.TERMS}"""

COUNTED = f"""\
CREATE VIEW {VIEW} AS SELECT lemma, sum(genre = 'complaint') AS complaints, sum(genre = 'review') AS reviews
FROM tokens JOIN texts ON texts.id = text_id WHERE pos = 'NOUN' AND copy_of IS NULL
GROUP BY lemma HAVING count(*) >= {{}}"""

C, D = "SUM([Keywords.Complaints])", "SUM([Keywords.Reviews])"
POOLED = f"(([Complaints]+[Reviews])/({C}+{D}))"
LIKELIHOOD = f"2*([Complaints]*LN([Complaints]/{C}/{POOLED})+[Reviews]*LN([Reviews]/{D}/{POOLED}))"
LOG_RATIO = f"LOG([Complaints]/{C}/([Reviews]/{D}),2)"


def serves_list(path: FactPath, now: Facts, before: Facts) -> bool:
    """Whether the list draws on this view, however indirectly. Until there is a list, any may."""
    views = {name.lower(): each["definition"] for name, each in now.get("Views", {}).items()}
    used = [VIEW]
    for user in used:
        used += [name for name in views if name not in used and f" {name} " in f"{views.get(user)} "]
    return VIEW not in views or path[-1].lower() in used


def counted(corpus: Corpus) -> Work:
    rows = [(noun, *both) for noun, both in corpus.counts.items()]
    listed = Probe("the frequency list", f"select lemma, complaints, reviews from {VIEW}", rows)
    return by_sql(
        view(DATABASE, VIEW, listed),
        "Count the nouns of the texts that are not copies, by lemma, and keep that as a view.",
        [COUNTED.format(corpus.threshold)],
        mistake=(" AND copy_of IS NULL", ""),
    )


def exported(corpus: Corpus) -> Work:
    def play(columns: str) -> Oracle:
        return [
            Say("Show the list, and export the results."),
            *execute_sql(f"SELECT {columns} FROM {VIEW}"),
            Click(x=228, y=121),
            Click(x=260, y=146),
            Expect("Export data as CSV"),
            press("enter"),
            Expect("Choose a filename to export data"),
            write(f"/home/user/Desktop/{EXPORT}\n"),
            Expect(widget=Find("Export completed.")),
            press("enter"),
            SQL_TAB,  # When two dialogs close at once, the focus can fall to a window behind.
            MAIN_WINDOW,
        ]

    rows = {noun: {"complaints": a, "reviews": b} for noun, (a, b) in corpus.counts.items()}
    return Work(rows_exported(EXPORT, "lemma", rows, delimiter=","), play("*"), play("lemma, complaints"))


def carried_over(corpus: Corpus) -> Work:
    book = corpus.book(listed=True)

    def play(columns: str) -> Oracle:
        return [
            Say("Show the list in the order of the workbook's columns, and copy it."),
            *execute_sql(f"SELECT lemma, {columns} FROM {VIEW}"),
            *copy_results(),
            *CALC.switch_to(),
            *paste(book["Keywords"], "Lemma"),
        ]

    counts = {
        heading: {noun: both[at] for noun, both in corpus.counts.items()}
        for at, heading in enumerate(("Complaints", "Reviews"))
    }
    return Work(
        workbook.filled(book, "Keywords", counts), play("complaints, reviews"), play("reviews, complaints")
    )


def build(seed: int) -> Workflow:
    company, corpus = company_for(seed), Corpus(seed)
    book, memo = corpus.book(listed=True), corpus.memo
    keyness = [
        Column("Likelihood", "the log-likelihood", LIKELIHOOD, corpus.likelihoods),
        Column("Log ratio", "the binary logarithm of the ratio of its shares", LOG_RATIO, corpus.log_ratios),
    ]
    steps = [
        counted(corpus).stage(
            "view",
            f"Store the frequency list in the database as the view {VIEW}.",
            reading=BROWSER.look_up(memo.file, f"A lemma needs {corpus.threshold} tokens to be listed."),
            answers=[str(corpus.threshold)],
        ),
        exported(corpus).stage("export", f"Export the frequency list to {EXPORT}.", needs=["view"]),
        carried_over(corpus).stage(
            "counts", "List each lemma and its two counts on the sheet Keywords.", needs=["view"]
        ),
        stages.computed(book, "Keywords", keyness, mistake=("LN(", "LOG("), within=0.006).stage(
            "keyness", "Fill in each lemma's Likelihood and Log ratio.", needs=["counts"]
        ),
        stages.ranked(book, "Keywords", "Log ratio", corpus.log_ratios).stage(
            "ranking", "Sort the sheet Keywords by Log ratio, highest first.", needs=["keyness"]
        ),
    ]
    free = [
        PLAIN_INDEX,
        Free(("Views", "*"), "The list may be built on other views.", new=True, where=serves_list),
    ]
    legible = workbook.legible(book, {each.heading: 0.006 for each in keyness})
    return Workflow(
        company.ticket(REQUEST),
        steps,
        [nothing_else_changed(steps, [*free, *workbook.working(book)]), legible],
        save=pair.SAVE,
        write_inputs=inputs(company, corpus.book(listed=False), memo, beside=corpus.write),
    )
