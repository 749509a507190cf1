-- What a user does in Neovim, with calls that both its old and its new releases have.

local function wait(what, is_done)
  assert(vim.wait(120000, is_done, 10), "gave up waiting until " .. what)
end

local function session()
  local id = (vim.lsp.start or vim.lsp.start_client)({ name = "sward", cmd = { vim.env.SWARD, "lsp" } })
  vim.lsp.buf_attach_client(0, id)
  local client = vim.lsp.get_client_by_id(id)
  wait("it starts", function() return client.initialized end)
  local function ask(method, extra)
    local place = vim.lsp.util.make_position_params(0, client.offset_encoding)
    local parameters = vim.tbl_extend("error", place, extra or {})
    return vim.lsp.buf_request_sync(0, "textDocument/" .. method, parameters, 120000)[id].result
  end

  vim.fn.search("wind")
  local column = vim.api.nvim_win_get_cursor(0)[2]
  vim.cmd("normal! lx")
  wait("the mistake shows", function() return #vim.diagnostic.get(0) == 1 end)
  local problem = vim.diagnostic.get(0)[1]
  assert(problem.lnum == 3 and problem.col == column, vim.inspect(problem))

  vim.lsp.util.apply_text_edits({ ask("completion").items[1].textEdit }, vim.fn.bufnr(), client.offset_encoding)
  wait("the completion mends it", function() return #vim.diagnostic.get(0) == 0 end)

  vim.api.nvim_win_set_cursor(0, { 4, column })
  assert(ask("hover").contents.value:find("How hard it blows"))
  assert(ask("signatureHelp").signatures[1].label:find("vec4"))
  local declared = vim.lsp.util.locations_to_items({ ask("definition") }, client.offset_encoding)[1]
  assert(declared.text:sub(declared.col) == "wind: f32,", vim.inspect(declared))
  assert(#ask("references", { context = { includeDeclaration = true } }) == 3)

  vim.lsp.util.apply_workspace_edit(ask("rename", { newName = "gust" }), client.offset_encoding)
  vim.cmd("wall")
end

local has_passed, cause = xpcall(session, debug.traceback)
io.stderr:write(has_passed and "" or cause)
vim.cmd(has_passed and "qall!" or "cquit!")
