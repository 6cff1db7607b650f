"""Claims and exploits: what they depend on, and their rows in the public tables."""

from collections.abc import Iterator

from balance.analysis.review import DEPENDS, JudgedClaim, JudgedExploit, decide_standing, find_dependence
from balance.analysis.tables import Row
from balance.analysis.verdicts import PASSES, Verdict
from balance.english import join_words
from balance.wording import phrases
from balance.wording.verdicts import make_check_row


def say_dependence(verdict: Verdict) -> str:
    """The keys that turn a claim, and where it holds. Nothing, unless it depends."""
    if decide_standing(verdict) != DEPENDS:
        return ""
    turning, always = [], []
    for name, safe in find_dependence(verdict).items():
        turning.append("the rule" if name == "variant" else phrases.name_key(name))
        if safe:
            always.append(
                join_words(map(phrases.quote_variant, safe), "or")
                if name == "variant"
                else phrases.say_any_of(name, safe)
            )
    held, cases = sum(each.outcome == PASSES for each in verdict.findings), len(verdict.findings)
    where = f", and always with {', or with '.join(always)}" if always else ""
    return f"Depends on {join_words(turning) or 'the case'}: it holds in {held} of {cases} cases{where}."


def make_claim_rows(claim: JudgedClaim) -> Iterator[Row]:
    for each in claim.verdicts:
        yield {
            **make_check_row(each),
            "verdict": claim.standing,
            "test_verdict": decide_standing(each),
            "note": say_dependence(each),
        }


def make_exploit_row(exploit: JudgedExploit) -> Row:
    after = exploit.after.telling.figure.value if exploit.after else None
    return {
        **make_check_row(exploit.before),
        "verdict": exploit.standing,
        "fix": exploit.fix,
        "after": after,
        "downs_moved": exploit.downs_moved,
        "needs": exploit.needs,
    }
