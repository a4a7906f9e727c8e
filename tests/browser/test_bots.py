from playwright.sync_api import expect


def test_a_token_from_the_account_page_works_until_it_is_revoked(arrive):
    author = arrive().sign_up("Dee")
    author.follow("Dee")
    author.fill({"Its name": "Dee's bot"})
    author.press("Create bot and token")
    author.inspect()
    expect(author.main.get_by_label("Its name")).to_have_value("")
    headers = {"Authorization": f"Token {author.main.locator('.copy code').inner_text()}"}
    assert author.page.request.get("/api/users/me", headers=headers).ok
    author.press("Revoke")
    author.sees("Token revoked.")
    assert author.page.request.get("/api/users/me", headers=headers).status == 401
