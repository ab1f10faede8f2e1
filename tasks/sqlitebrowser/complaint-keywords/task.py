"""A frequency list is drawn from a corpus in DB Browser, and its keyness is worked out in Calc."""

from wgym_desktop.apps_setup import pair
from wgym_desktop.apps_setup.calc import gestures as calc_gestures
from wgym_desktop.apps_setup.calc import stages
from wgym_desktop.apps_setup.calc.inputs import inputs
from wgym_desktop.apps_setup.calc.stages import Column, Work
from wgym_desktop.apps_setup.sqlitebrowser import gestures
from wgym_desktop.apps_setup.sqlitebrowser.corpus import DATABASE, Corpus
from wgym_desktop.apps_setup.sqlitebrowser.stages import by_sql, database_kept
from wgym_desktop.checkers.csv_file import rows_exported
from wgym_desktop.checkers.spreadsheet_lists import all_hold, column_filled
from wgym_desktop.checkers.sqlite import rows_are
from wgym_desktop.model.company import company_for
from wgym_desktop.model.oracle import Oracle, Say
from wgym_desktop.model.task import Workflow

BROWSER, CALC = pair.members("sqlitebrowser", "calc")
VIEW, EXPORT = "noun_counts", "output/noun_counts.csv"

REQUEST = f"""\
We want to know which nouns set our customers' complaints apart from their reviews, by the method in \
input/method.pdf, which the Documents button on the taskbar shows. The tagged corpus, corpus.db, is open in \
DB Browser for SQLite. Store the method's frequency list in it as a view named {VIEW}, with the columns \
lemma, complaints and reviews, and write the changes. Our linguist wants the same list, under the same \
headings, as comma-separated text in /home/user/Desktop/{EXPORT}.

input/keywords.ods is open in Calc. Its sheet Keywords should have one row for each lemma of that list, with \
its counts under Complaints and Reviews, and its Likelihood and Log ratio, each right to two decimals. Sort \
the rows by Log ratio, highest first. Formulas and plain numbers are both fine, and so are extra columns or \
sheets for working. Keep the sheet's name and headings, add no other rows, and save the workbook in place, \
in the same format. Leave the database's tables as they are, and add none."""

COUNTED = f"""\
CREATE VIEW {VIEW} AS SELECT lemma, sum(genre = 'complaint') AS complaints, sum(genre = 'review') AS reviews
FROM tokens JOIN texts ON texts.id = text_id WHERE pos = 'NOUN' AND copy_of IS NULL
GROUP BY lemma HAVING count(*) >= {{}}"""

C, D = "SUM([Keywords.Complaints])", "SUM([Keywords.Reviews])"
POOLED = f"(([Complaints]+[Reviews])/({C}+{D}))"
LIKELIHOOD = f"2*([Complaints]*LN([Complaints]/{C}/{POOLED})+[Reviews]*LN([Reviews]/{D}/{POOLED}))"
LOG_RATIO = f"LOG([Complaints]/{C}/([Reviews]/{D}),2)"


def counted(corpus: Corpus) -> Work:
    rows = [(noun, *both) for noun, both in corpus.counts.items()]
    return by_sql(
        rows_are(DATABASE, f"select lemma, complaints, reviews from {VIEW}", rows, subject=VIEW),
        "Count the nouns of the texts that are not copies, by lemma, and keep that as a view.",
        [COUNTED.format(corpus.threshold)],
        mistake=(" AND copy_of IS NULL", ""),
    )


def exported(corpus: Corpus) -> Work:
    def play(columns: str) -> Oracle:
        return [
            Say("Show the list, and export the results."),
            *gestures.execute_sql(f"SELECT {columns} FROM {VIEW}"),
            *gestures.export_results(EXPORT),
        ]

    rows = {noun: {"complaints": a, "reviews": b} for noun, (a, b) in corpus.counts.items()}
    return Work(rows_exported(EXPORT, "lemma", rows, delimiter=","), play("*"), play("lemma, complaints"))


def carried_over(corpus: Corpus) -> Work:
    book = corpus.book(listed=True)

    def play(columns: str) -> Oracle:
        return [
            Say("Show the list in the order of the workbook's columns, and copy it."),
            *gestures.execute_sql(f"SELECT lemma, {columns} FROM {VIEW}"),
            *gestures.copy_results(),
            *CALC.switch_to(),
            *calc_gestures.paste(book["Keywords"], "Lemma"),
        ]

    checks = [
        column_filled(
            book.listing("Keywords"),
            heading,
            {noun: both[at] for noun, both in corpus.counts.items()},
            within=0,
        )
        for at, heading in enumerate(("Complaints", "Reviews"))
    ]
    return Work(all_hold(checks), play("complaints, reviews"), play("reviews, complaints"))


def build(seed: int) -> Workflow:
    company, corpus = company_for(seed), Corpus(seed)
    book, memo = corpus.book(listed=True), corpus.memo
    keyness = [
        Column("Likelihood", "the log-likelihood", LIKELIHOOD, corpus.likelihoods),
        Column("Log ratio", "the binary logarithm of the ratio of its shares", LOG_RATIO, corpus.log_ratios),
    ]
    return Workflow(
        company.ticket(REQUEST),
        [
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
        ],
        [*database_kept(DATABASE, "texts", "tokens"), stages.kept(book, "Keywords", may_edit=corpus.counts)],
        save=pair.SAVE,
        write_inputs=inputs(company, corpus.book(listed=False), memo, beside=corpus.write),
    )
