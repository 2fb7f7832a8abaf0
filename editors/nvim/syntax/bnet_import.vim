" A model in another tool's format. SBML and GINsim files are XML.
if !exists('b:current_syntax') && getline(1) =~# '^\s*<'
  runtime! syntax/xml.vim
endif
