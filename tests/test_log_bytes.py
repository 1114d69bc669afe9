"""A log's lines are read as bytes, however an editor or a crash has left them."""

import io
from collections import Counter

import pytest

from whywiki.sources.log import json_lines

WARP, WEFT = '{"say": "経糸"}'.encode(), b'{"say": "weft"}'
BYTE_ORDER_MARK = b"\xef\xbb\xbf"


def read(data):
    faults = Counter()
    return [entry["say"] for entry in json_lines(io.BytesIO(data), faults) if entry], faults


@pytest.mark.parametrize(
    "data",
    [
        BYTE_ORDER_MARK + WARP + b"\r\n" + WEFT + b"\r\n",
        BYTE_ORDER_MARK + b"\n  " + WARP + b"\n" + WEFT,
        WARP + "\n\n \u3000\n".encode() + WEFT,
        WARP + b"\n\0\0" + WEFT,
    ],
)
def test_marks_and_blank_lines_change_nothing(data):
    assert read(data) == (["経糸", "weft"], {})


def test_a_line_in_another_encoding_is_read_and_counted():
    said, faults = read(b'{"say": "caf\xe9"}\n' + WEFT)
    assert said == ["caf\udce9", "weft"]
    assert faults == {"text that is not UTF-8": 1}


def test_a_last_line_may_end_inside_a_character():
    assert read(WEFT + b"\n" + WARP[:-3]) == (["weft"], {"half-written last line": 1})
