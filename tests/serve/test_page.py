import pytest
from helpers.browser import chromium, console_errors
from helpers.heads import wait_until


@pytest.fixture(scope="module")
def page():
    with chromium() as driver:
        yield driver


def find(page, selector):
    return page.find_elements("css selector", selector)


def texts(page, selector):
    return [found.get_attribute("textContent") for found in find(page, selector)]


def click(page, selector, index=0):
    find(page, selector)[index].click()


def check(page, text, *sources):
    # ChromeDriver cannot type characters outside the Basic Multilingual Plane.
    for _ in sources[1:]:
        click(page, "#add-source")
    for field, value in zip(find(page, "textarea"), [text, *sources], strict=False):
        page.execute_script("arguments[0].value = arguments[1]", field, value)
    click(page, "#submit")
    wait_until(lambda: find(page, "#submit")[0].is_enabled())


def test_edits_are_shown_accepted_rejected_and_copied(page, url):
    text = "🗼 Is <img src=x> here? The Eiffel Tower was completed in 1925.\n\nMarie Curie was born in Paris."
    page.get(url)
    check(
        page,
        text,
        "The Eiffel Tower was completed in 1889. <b>Really</b>.",
        "Marie Curie was born in Warsaw.",
    )
    assert texts(page, ".status") == ["Corrected", "Corrected"]
    assert (texts(page, ".edit del"), texts(page, ".edit ins")) == (["1925", "Paris"], ["1889", "Warsaw"])
    assert {"Source 1", "Source 2"} == set(texts(page, "cite"))
    assert texts(page, "#result") == [text.replace("1925", "1889").replace("Paris", "Warsaw")]
    assert not find(page, "img, b")

    click(page, ".reject", 0)
    click(page, ".reject", 1)
    assert texts(page, "#result") == [text]
    click(page, ".accept", 1)
    permissions = {"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}
    page.execute_cdp_cmd("Browser.grantPermissions", permissions)
    click(page, "#copy")
    wait_until(lambda: texts(page, "#copy") == ["Copied"], 20)
    assert page.execute_script("return navigator.clipboard.readText()") == text.replace("Paris", "Warsaw")

    loaded = page.execute_script("return performance.getEntriesByType('resource').map(each => each.name)")
    assert loaded and all(name.startswith(url) for name in loaded)
    assert console_errors(page) == []


def test_the_page_asks_for_the_token_and_explains_refusals(page, start_api, replica):
    page.get(start_api(token="s3cret"))
    check(page, "It rains.")
    assert "needs its token" in texts(page, "#problem")[0]

    find(page, "#token")[0].send_keys("s3cret")
    check(page, "It rains.")
    assert texts(page, ".status, .why") == ["Needs review", "No evidence was found; add a source"]

    replica.running = 0
    check(page, "It snows.")
    assert "models are loading" in texts(page, "#problem")[0]
    assert not find(page, "#results")[0].is_displayed()
