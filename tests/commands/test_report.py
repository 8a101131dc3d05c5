"""The report, in a real browser."""

import pytest
from selenium.webdriver.common.by import By

from tests.support.browser import chromium

HOSTILE = "</pre><script>document.title='run'</script><img src=x>"


@pytest.fixture
def browser():
    with chromium() as chrome:
        yield chrome


def test_page(quote_project, browser):
    quote_project.edit(
        "specs/quote/contract.yaml", "availability: in_stock", f'availability: "{HOSTILE}"'
    )
    quote_project.edit("specs/quote/contract.yaml", "tax: included", f'tax: "{HOSTILE}"')
    assert quote_project.copy_example("user").generate().run("report").status == 0
    browser.get((quote_project.root / "report.html").as_uri())

    def texts(selector):
        return [one.text for one in browser.find_elements(By.CSS_SELECTOR, selector)]

    assert "".join(texts("#contract-1 .matrix summary")) == "CCRRRCRRRRCRRRRCSSRRCCRR"
    silent, correct = (browser.find_element(By.CSS_SELECTOR, f"td.{letter}") for letter in "SC")
    assert silent.value_of_css_property("background-color") != correct.value_of_css_property(
        "background-color"
    )
    silent.find_element(By.TAG_NAME, "summary").click()
    assert "payable_total: 1250, expected 1500" in silent.text
    assert '"price_minor": 1250' in silent.text
    assert texts("#contract-1 .route text") == [
        "lossless",
        "lossless",
        "lossless, may reject",
        "lossless",
    ]
    assert "lossy" in texts("#contract-2 .route text")
    assert texts("#contract-2 .fields tr:nth-child(4) code") == [
        "status",
        "status",
        "status.value",
        "status.value",
    ]
    assert "its version is deprecated" in texts("#contract-2 .consumers")[0]

    assert HOSTILE in texts("#contract-1 .fields")[0]
    assert browser.title == "Contracts"
    assert texts("script, img, link") == []
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
