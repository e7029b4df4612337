<#-- Lets productions read words that are not keywords, and hand over to parsers written in Java. -->

JAVACODE Tokens tokens() {
    return ((LinkedToken) token).owner();
}

JAVACODE boolean at(int ahead, String word) {
    return ((LinkedToken) getToken(ahead)).lexeme().is(word);
}

<#-- Takes the next token if it is this word. -->
JAVACODE boolean take(String word) {
    return tokens().take(word);
}

JAVACODE void expect(String word) {
    tokens().expect(word);
}

JAVACODE SqlNode node(Span s, Syntax syntax) {
    return Syntax.node(syntax, s.end(this));
}

JAVACODE SqlNode WholeQuery() {
    return OrderedQueryOrExpr(ExprContext.ACCEPT_QUERY);
}

JAVACODE SqlNode WholeExpression() {
    return Expression(ExprContext.ACCEPT_SUB_QUERY);
}

JAVACODE SqlNode OneOperand() {
    return Expression3(ExprContext.ACCEPT_SUB_QUERY);
}

JAVACODE SqlNode OneTable() {
    return TableRef3(ExprContext.ACCEPT_ALL, false);
}

void AddIdentifierSegment(List<String> names, List<SqlParserPos> positions) :
{
}
{
    ( <IDENTIFIER> | <QUOTED_IDENTIFIER> ) {
        names.add(token.image);
        if (positions != null) {
            positions.add(getPos().withQuoting(token.kind == QUOTED_IDENTIFIER));
        }
    }
}
