"""Prints the counts, the failures by kind and by trait, and the differences between two builds."""

from collections import Counter, defaultdict

from .survey import Totals
from .trial import VERDICTS

SEEDS_SHOWN = 8


def grouped(entries, key):
    groups = defaultdict(list)
    for entry in entries:
        groups[key(entry)].append(entry)
    return groups


def print_counts(entries, trait):
    """A line for each value of a trait, and one for all files."""
    groups = grouped(entries, lambda entry: entry.traits.get(trait, "-"))
    width = max(len(name) for name in [trait, "all", *groups])
    titles = "".join(f"{title:>9}" for title in ["files", *VERDICTS])
    print(f"{trait:{width}}{titles}   questions on files with one reading")
    for name, group in [*sorted(groups.items()), ("all", entries)]:
        totals = Totals.of(group)
        counts = "".join(f"{count:9}" for count in [len(group), *(totals.verdicts[it] for it in VERDICTS)])
        questions = f"{totals.needless_questions} of {totals.unambiguous} ({totals.needless_share:.1%})"
        print(f"{name:{width}}{counts}   {questions}")


def print_failures(entries):
    failures = [entry for entry in entries if entry.is_failure]
    groups = grouped(failures, lambda entry: (entry.result.verdict, entry.result.kind))
    gravest_first = sorted(groups, key=lambda key: (-VERDICTS.index(key[0]), -len(groups[key])))
    for verdict, kind in gravest_first:
        group = groups[verdict, kind]
        print(f"\n{len(group)} {verdict}: {kind}")
        for trait, members in by_telling_trait(group, entries):
            seeds = " ".join(str(entry.seed) for entry in members[:SEEDS_SHOWN])
            print(f"  {len(members):4} with {trait}: seeds {seeds}")


def by_telling_trait(failures, entries):
    """Splits failures of one kind by the traits that go with them most, since it may have several causes."""
    everywhere = Counter(trait for entry in entries for trait in entry.traits.items())
    while failures:
        among_failures = Counter(trait for entry in failures for trait in entry.traits.items())
        # A trait tells much if many of the failures have it, and many files that have it fail.
        weights = {trait: count * count / everywhere[trait] for trait, count in among_failures.items()}
        name, value = max(weights, key=weights.get)
        yield f"{name} = {value}", [entry for entry in failures if entry.traits.get(name) == value]
        failures = [entry for entry in failures if entry.traits.get(name) != value]


def describe(result):
    return ": ".join(part for part in [result.verdict, result.kind, result.detail] if part)


def describe_traits(traits):
    return "; ".join(f"{name} = {value}" for name, value in traits.items())


def print_each_failure(entries):
    for entry in entries:
        if entry.is_failure:
            print(f"\n{entry.seed}: {describe(entry.result)}\n  {describe_traits(entry.traits)}")


def print_differences(entries, baseline):
    before = {entry.seed: entry.result for entry in baseline}
    changed = [
        entry for entry in entries if entry.seed in before and differs(before[entry.seed], entry.result)
    ]
    print(f"\n{len(changed)} files differ from the baseline")
    for entry in changed:
        print(f"\n{entry.seed}: {describe_traits(entry.traits)}")
        print(f"  was {describe(before[entry.seed])}\n  now {describe(entry.result)}")


def differs(old, new):
    """A question or an error in other words is the same result. Another wrong answer is not."""
    if old.verdict == new.verdict == "wrong":
        return old.detail != new.detail
    return (old.verdict, old.is_question) != (new.verdict, new.is_question)
