from mailwright_core.web.domains import enclosing, within


def test_a_host_lies_within_a_domain_only_by_whole_labels():
    hosts = ("gov.uk", "tax.gov.uk", "notgov.uk", "gov.uk.example", "uk")
    assert [host for host in hosts if within(host, ["gov.uk"])] == ["gov.uk", "tax.gov.uk"]


def test_a_name_with_countless_labels_costs_no_more_than_the_longest_real_one():
    host = "a." * 1000 + "gov.uk"
    assert (len(list(enclosing(host))), within(host, ["gov.uk"])) == (127, True)
