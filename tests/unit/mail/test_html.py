import pytest

from mailwright_core.mail.parse import parse
from tests.unit.mail.letters import multipart, read


def test_html_reads_as_it_is_laid_out():
    html = "<p>One &amp;\n <b>t</b>wo<br>three</p><ul><li>a<li>b</ul><table><tr><td>x<td>1<tr><td>y<td>2</table>"
    assert read(html, "html").text == "One & two\nthree\n\n- a\n- b\n\nx 1\ny 2"


@pytest.mark.parametrize(
    "hidden",
    [
        *(
            f'<div style="{style}"><b>secret</b></div>'
            for style in [
                "DISPLAY : None !important",
                r"displ\61y:/**/none",
                "visibility:hidden",
                "opacity:0",
                "font-size:0",
                "font:1px Arial",
                "color:#fff",
                "color:transparent",
                "background:navy;color:rgb(0,0,128)",
                "max-height:0;overflow:hidden",
                "position:absolute;left:-9999px",
                "clip:rect(0,0,0,0)",
            ]
        ),
        "<p hidden>secret</p>",
        "<font color=FFFFFE>secret</font>",
        "<!-- secret --><script>secret</script><template>secret</template><title>secret</title>",
        "<style>.a, div > .b {display:none}</style><div><i class=b>secret</i></div>",
        "<style>@media screen {#a {display:none!important}}</style><i id=a style='display:block'>secret</i>",
        "".join(chr(0xE0000 + ord(letter)) for letter in "secret"),
    ],
)
def test_hidden_text_is_left_out(hidden):
    assert read(f"<p>Shown</p>{hidden}", "html").text == "Shown"


@pytest.mark.parametrize(
    "html",
    [
        "<div style='font-size:0'><span style='font-size:14px'>Shown</span></div>",
        "<table bgcolor=#003366><tr><td style='color:white'>Shown</table>",
        "<div style='background:url(sky.png);color:white'>Shown</div>",
        "<style>@media (max-width:480px) {p {display:none}} p:: {color:red}</style><p>Shown</p>",
        "<div style='height:0'>Shown</div>",
    ],
)
def test_text_that_only_looks_hidden_stays(html):
    assert read(html, "html").text == "Shown"


def test_the_plain_twin_cannot_bring_hidden_text_back():
    html = b"Content-Type: text/html\n\n<p>Shown</p><p style='display:none'>secret</p>"
    assert parse(multipart(b"alternative", b"\nShown secret", html)).text == "Shown"


def test_a_blockquote_is_history_unless_it_only_indents():
    indent = '<blockquote style="margin:0 0 0 40px;border:none">Mine.</blockquote>'
    quote = '<div>On Mon, 2 Mar 2026, Bo wrote:</div><blockquote type="cite">Old?</blockquote>'
    assert read(f"{indent}{quote}<div>New.</div>", "html").new_text == "Mine.\n\nNew."
