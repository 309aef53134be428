"""What the tests of trees share."""

from hypothesis import strategies as st

from likewise import DecisionTree

algorithms = st.sampled_from(["id3", "c45", "cart"])


def grown(table, *settings, **more):
    """A tree of the last column."""
    return DecisionTree(*settings, **more).fit(table.iloc[:, :-1], table.iloc[:, -1])


def short_rules(model):
    return {
        rule[3:].replace(" is ", "=").replace(" AND ", ", ").split(" THEN ")[0]: answer
        for rule, answer in model.rules()[["rule", "answer"]].values
    }
