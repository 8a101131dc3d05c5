from schemashim.ir.usage import users


def test_users_reach_through_a_circle_and_no_further():
    edges = {"page": ["order"], "order": ["refund", "money"], "refund": ["order"], "money": []}
    reaching = users(edges, [("list", "page"), ("refund", "refund"), ("quote", "money")])
    assert {key: reaching(key) for key in edges} == {
        "page": ["list"],
        "order": ["list", "refund"],
        "refund": ["list", "refund"],
        "money": ["list", "refund", "quote"],
    }
