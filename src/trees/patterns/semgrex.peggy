// The grammar of Semgrex. It builds the types of syntax.ts. Where only one thing can follow, anything else is an
// error at once, with a remedy.

{{
  const joined = (kind, parts) => (parts.length === 1 ? parts[0] : { kind, parts });
}}

Query
  = _ parts:Phrase|1.., ":" !":" _| uniq:Uniq? End { return { parts, uniq }; }

Uniq
  = "::" _ ("uniq" !NameCharacter / "" { error('Only "uniq" can follow "::".'); }) _ @(@Name _)*

End
  = !.
  / [)\]}] { error("This closes nothing. Delete it, or add its partner."); }
  / "{" { error("Two words need a relation between them, such as > or ."); }
  / "" { error("A relation should come here, such as >nsubj {}, or else the end of the pattern."); }

// A word and its relations.
Phrase
  = node:Node relations:Alternatives? { return relations ? { kind: "and", parts: [node, relations] } : node; }

Node
  = "(" _ @Phrase (")" / "" { error('A relation or a closing ")" should come here.'); }) _
  / "[" _ @NodeAlternatives ClosingBracket
  / Description
  / "" { error("A word in braces should come here, such as {} for any word, or {lemma:see}."); }

NodeAlternatives
  = parts:NodeConjunction|1.., "|" _| { return joined("or", parts); }

NodeConjunction
  = parts:Node|1.., "&" _| { return joined("and", parts); }

ClosingBracket
  = ("]" / "" { error('"|", "&" or a closing "]" should come here.'); }) _

Description
  = isNegated:("!" _)? "{" _ tests:Tests name:("=" !"=" _ @RequiredName)? _
    { return { kind: "word", isNegated: isNegated !== null, tests, name }; }
  / "=" name:RequiredName _ { return { kind: "word", isNegated: false, tests: [], name }; }

Tests
  = @Test|.., ";" _| (";" _)? ("}" / "" { error('An attribute such as lemma:see, a ";" or a closing brace should come here.'); }) _

Test
  = "$" _ { return { key: { text: "$", at: offset() }, isNegated: false, value: null }; }
  / key:(Anything / Regex / Key) _ isNegated:Colon _ value:TestValue _ { return { key, isNegated, value }; }

Key
  = [\p{L}_] [\p{L}\p{N}_[\]]* { return { text: text(), at: offset() }; }

Colon
  = "!:" { return true; }
  / ":" { return false; }
  / "" { error('Write an attribute, a colon and a value, as in {word:dog}, or {word!:dog} for any other word.'); }

TestValue
  = "{" _ @Tests
  / Anything
  / Regex
  / '"' quoted:$[^"]+ '"' &(_ [;}]) !{ return /[{}]/.test(quoted); } { return { text: quoted, at: offset() }; }
  / (!WrongSeparator [^ \t\r\n;{}|])+ !"|" { return { text: text(), at: offset() }; }
  / "" { error("A value should come here, such as dog, or a regular expression such as /dog|cat/."); }

// Taken as part of the value, the comma of {lemma:see,upos:VERB} would only make the pattern match nothing.
WrongSeparator
  = [,&] _ Key "!"? ":" { error('Put ";" between attributes, as in {lemma:see;upos:VERB}.'); }

// As in CoreNLP, "__" stands for any value that is there, and for the name of any feature.
Anything
  = "__" &(_ ([;}:] / "!:")) { return { source: "[^]*", ignoresCase: false, at: offset() }; }

Regex
  = "/" source:$("\\" . / [^/])* ("/" / "" { error('The regular expression needs a closing "/".'); }) flag:"i"?
    { return { source, ignoresCase: flag !== null, at: offset() }; }

// "|" binds more loosely than "&", which may be left out.
Alternatives
  = parts:Conjunction|1.., "|" _| { return joined("or", parts); }

Conjunction
  = parts:Modified|1.., ("&" _)?| { return joined("and", parts); }

Modified
  = "!" _ part:Group { return { kind: "not", part }; }
  / "?" _ part:Group { return { kind: "optional", part }; }
  / Group

Group
  = "[" _ @Alternatives ClosingBracket
  / Relation

Relation
  = depth:Depth? symbol:Symbol label:Label? labelName:("~" @RequiredName)? edgeName:("=" @RequiredName)? _ target:Node
    { return { kind: "relation", at: offset(), depth, symbol, label, labelName, edgeName, target }; }

Depth
  = least:Integer most:("," @Integer)? { return [least, most ?? least]; }

Symbol
  = "<<" / ">>" / "<>" / "<++" / "<--" / ">++" / ">--" / "<" / ">" / "==" / ".." / "." / "--" / "-"
  / "$++" / "$--" / "$+" / "$-"
  / "@" { error("@ aligns two graphs, but a search has only one. Leave it out."); }

Label
  = "%" { return null; }
  / _ @Regex
  / _ @BareLabel

BareLabel
  = [\p{L}] [\p{L}\p{M}\p{N}_:]* { return { text: text(), at: offset() }; }

RequiredName
  = Name / "" { error("A name should come here, as in {}=verb."); }

Name
  = NameCharacter+ { return { text: text(), at: offset() }; }

NameCharacter
  = [\p{L}\p{M}\p{N}_]

Integer
  = [0-9]+ { return Number(text()); }

_
  = [ \t\r\n\u00a0]*
