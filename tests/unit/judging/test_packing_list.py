import pytest

from plugins.plugin_utils.judging.packing_list import MOST_BYTES, read_packing_list
from plugins.plugin_utils.model import RackbenchError
from tests.unit.judging.fleet import verdicts
from tests.unit.survey.server import codes, judged, server

OPTIONS = {"file": "list.csv", "columns": {"serial": "S/N", "model": "SKU"}}


def read(content, **options):
    listing = read_packing_list(OPTIONS | options, content)
    return {serial: items[0].model for serial, items in listing.items.items()}


@pytest.mark.parametrize(
    "written",
    [
        "S/N,SKU\n00123,M1\nAB7,M2\n",
        "\ufeffS/N;SKU\r\n00123;M1\r\n;\r\nAB7;M2",
        "Delivery, March\n\nNo\tsku\t s/n \n1\tM1\t00123\n2\tM2\tab7\u00a0\n",
        'sep=;\nS/N;SKU;Note\n"=""00123""";M1;a, b, c\n\'AB7;M2;"two\nlines"\n',
        "S/N,SKU\r00123,M1\rS/N,SKU\rAB7,M2\rTotal,2\r",
        'S/N, SKU\n 00123 , "M1"\nA B7\u200b, M2,,,\n',
    ],
)
def test_forms_that_spreadsheets_save(written):
    assert read(written.encode()) == {"00123": "M1", "AB7": "M2"}


def test_the_encoding_is_an_option_and_the_columns_have_defaults():
    assert read("S/N\tSKU\nA1\tGröße\n".encode("utf-16"), encoding="utf-16") == {"A1": "Größe"}
    assert read(b"Serial Number\nA1\n", columns=None) == {"A1": None}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (None, "was not found"),
        (b"", "no row with the heading"),
        (b"Serial,SKU\nA1,M\n", "'Serial', 'SKU'"),
        (b"S/N,SKU\n", "lists no serial"),
        (b"S/N,SKU,S/N\nA,M,B\n", "two columns"),
        (b"S/N,SKU\n1.23457E+11,M\n", "line 2: a spreadsheet has rounded"),
        (b'S/N,SKU\n"A1,M\nA2,M\nA3,M\n', "unclosed quote"),
        (b'S/N,SKU,Note\nA1,M,"19 inch\nA2,M,\nA3,M,\n', "unclosed quote"),
        (b"S/N,SKU\nA1,Gr\xf6\xdfe\n", "rackbench_packing_list.encoding"),
        (b"PK\x03\x04", "is a workbook"),
        pytest.param(b" " * (MOST_BYTES + 1), "over 16 MiB", id="huge"),
    ],
)
def test_what_cannot_be_read_is_named(content, words):
    with pytest.raises(RackbenchError, match=words):
        read(content)


def bare(serial):
    return server([("dmidecode", None, None)], serial=serial)


def test_missing_unexpected_placeholder_and_absent_serials():
    fleet = [bare(serial) for serial in ("a1", "0077", "To Be Filled By O.E.M.", None)]
    run = judged(*fleet, packing_list=b"S/N,SKU\nA1,x\n77,x\n")
    assert [codes(host) for host in fleet] == [
        [],
        ["serial_unexpected"],
        ["serial_placeholder"],
        ["order_unchecked"],
    ]
    (missing,) = run.findings
    assert (missing.severity, missing.code, missing.expected) == ("fail", "serial_missing", "77")
    assert "leading zeros" in missing.context[0]


def test_in_a_partial_run_missing_serials_are_one_warning():
    listing = "S/N,SKU\n" + "".join(f"A{n},x\n" for n in range(50))
    run = judged(bare("A1"), packing_list=listing.encode(), run={"partial": True})
    assert [(f.severity, f.code) for f in run.findings] == [("warn", "serial_missing")]


def test_a_missing_serial_can_be_waived():
    waivers = [{"serial": "b2", "code": "serial_missing", "reason": "ships later"}]
    run = judged(bare("A1"), packing_list=b"S/N,SKU\nA1,x\nB2,x\n", waivers=waivers)
    assert [finding.waived for finding in run.findings] == ["ships later"]


def test_flaws_of_the_list_itself():
    run = judged(bare("A1"), packing_list=b"S/N,SKU\nA1,x\na1,x\nTBD,x\n,rails\n")
    assert codes(run) == ["serial_duplicate", "serial_placeholder", "packing_list_row"]


def test_serials_without_a_list():
    fleet = map(bare, ("A1", "a1", "0123456789", "0123456789", "Default string", None, "1234599"))
    assert verdicts(judged(*fleet)) == ["fail", "fail", "warn", "warn", "warn", "pass", "pass"]


def test_the_list_may_hold_the_chassis_serial_and_gives_the_model():
    run = judged(server(), packing_list=b"S/N,SKU\nCH0042,big\n", models={"BIG": {}})
    assert (verdicts(run), run.hosts["h0"].model, run.findings) == (["pass"], "BIG", [])


def test_a_server_of_another_model_than_listed():
    run = judged(server(), packing_list=b"S/N,SKU\nABC123,big\n", models={"big": {}, "PI129v1": {}})
    assert codes(run.hosts["h0"]) == ["model_differs"]


@pytest.mark.parametrize(
    ("other", "found", "unchecked"), [("PI129v1", ["model_differs"], 0), ("PI130v2", [], 1)]
)
def test_a_listed_model_is_held_against_the_product_or_said_to_be_unchecked(other, found, unchecked):
    host = server()
    host.model, host.hardware["system"]["product"] = "PI129v1, Xeon", "PI129v1"
    report = judged(host, packing_list=f"S/N,SKU\nABC123,PI130v2\nABC124,{other}\n".encode()).hosts["h0"]
    assert codes(report) == found
    assert sum("PI130v2" in line for line in report.not_checked) == unchecked


def test_a_variant_of_the_product_on_the_list_is_no_other_model():
    host = server()
    host.model, host.hardware["system"]["product"] = "R650, Xeon", "R650"
    assert codes(judged(host, packing_list=b"S/N,SKU\nABC123,R650 NVMe\nABC124,R650\n").hosts["h0"]) == []
