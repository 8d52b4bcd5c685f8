"""Changes to the sample, each with sentences about it, marked with their worst verdict.

`+` corroborated, `?` unverifiable, `!` contradicted, `!!` pants-on-fire, `-` no claim at all.
"""

from refute.claims.audit import audit_description

MARKS = {"corroborated": "+", "unverifiable": "?", "contradicted": "!", "pants-on-fire": "!!"}


class Changes(dict):
    def add(self, name, files, sentences):
        self[name] = files, [line.strip().split(" ", 1) for line in sentences.strip().split("\n")]

    def misjudged(self, name, sample):
        files, sentences = self[name]
        sample.git("reset", "-q", "--hard", sample.base)
        sample.commit(files)
        wrong = []
        for mark, sentence in sentences:
            text = sentence.replace(r"\n", "\n")
            claims = audit_description(sample.root, text, base=sample.base).claims
            worst = max(claims, key=lambda claim: claim.verdict.rank, default=None)
            if (MARKS[worst.verdict] if worst else "-") != mark:
                wrong.append((mark, sentence, [(c.verdict.value, c.explanation) for c in claims]))
        return wrong
