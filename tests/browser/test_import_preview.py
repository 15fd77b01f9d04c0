"""The preview is read again at each choice, and must keep the choices that were made before."""

from playwright.sync_api import expect

POLISH = {
    "name": "party.csv",
    "mimeType": "text/csv",
    "buffer": "Name;Dex;AC\nŁucja;16;1\nAldrik;10;2".encode("cp1250"),
}


def test_a_dm_answers_each_question_of_the_preview(screens, cast):
    page = screens.open(cast.dm.url("roster-import"), cast.dm)
    page.set_input_files("[name=file]", POLISH)
    page.get_by_role("button", name="Preview").click()
    page.get_by_label("The file's alphabet").select_option(label="Central European")
    expect(page.locator("#next .note b")).to_have_text("Łucja")
    expect(page.locator("#next form:invalid")).to_be_visible()
    page.get_by_label("No: keep them").check()
    expect(page.get_by_text("3 without Dex")).to_be_visible()
    page.get_by_label("Rename Aldric to Aldrik").check()
    expect(page.get_by_text("was Aldric")).to_be_visible()
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("1 knight added, 1 knight updated.")).to_be_visible()
    assert cast.campaign.knights.get(name="Łucja").sheet.armor_class == 1
