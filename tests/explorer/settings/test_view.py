import pytest

from explorer.settings import OPTIONS, Edit, UserError, View, as_flag, named, respelt

CHANGED = View().with_(
    C=1 / 3,
    balance=0.25,
    dataset=["wine", 'a, "b".csv'],
    strategies='eer, variance:best[C=[1,2],model=svm[C=1,gamma=auto]],"odd[name"',
    rename={"ueer[C=1,batch=2]": "Ours, tuned", "wine": "a=b"},
    positive=["Yes, often", "2"],
    edits=[Edit("move", 3, -0.1, 1e-7), Edit("pos", x=1, y=2), Edit("drop", 5)],
    start=(4, 9),
    window=(-1, 1.5, 0, 2),
    rounds=(2, 2),
    hide=["pool"],
    width="90mm",
)


@pytest.mark.parametrize("view", [View(), CHANGED])
@pytest.mark.parametrize("defaults", [True, False])
def test_a_view_is_read_back_from_its_spelling(view, defaults):
    assert View().with_(**view.spell(defaults=defaults)) == view


def test_a_comma_in_brackets_is_part_of_a_name():
    assert len(CHANGED["strategies"]) == 3
    assert CHANGED["rename"] == (("ueer[C=1,batch=2]", "Ours, tuned"), ("wine", "a=b"))


def test_a_message_names_a_setting_in_the_words_of_its_interface():
    message = f"Use {named('test_share')}, {named('label', 'my kind')} or {named('measure', 'f1')}"
    assert respelt(message, as_flag) == 'Use --test-share, --label "my kind" or --f1'


def test_text_and_values_give_one_key():
    typed = View().with_(C="1e1", features=" Quadratic", step=3)
    assert {typed.run} == {View().with_(C=10, features="quadratic").run}


@pytest.mark.parametrize("name", OPTIONS)
def test_a_huge_value_is_refused_briefly_and_by_name(name):
    with pytest.raises(UserError, match=name) as refusal:
        View().with_(**{name: "9" * 100_000})
    assert len(str(refusal.value)) < 300
