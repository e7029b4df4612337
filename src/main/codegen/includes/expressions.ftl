<#-- Operands keep their text and their names: Calcite gives them no type and no meaning. -->

SqlNode Expression(ExprContext context) :
{
    final List<Object> items;
}
{
    items = Expression2(context) { return Precedence.tree(items); }
}

SqlNode Expression3(ExprContext context) :
{
    final Span s = Span.of(tokens().nextPosition());
    final SqlNodeList list;
    SqlNode e;
}
{
    (
        list = ParenthesizedQueryOrCommaList(
            context == ExprContext.ACCEPT_QUERY ? context : ExprContext.ACCEPT_ALL) {
            e = list.size() == 1 ? list.get(0) : node(s, new Syntax.Row(list));
        }
    |
        e = Operand(s) {
            if (context == ExprContext.ACCEPT_QUERY) {
                throw tokens().errorAt(s.pos().getColumnNum(), "a query");
            }
        }
    )
    ( <INFIX_CAST> { e = node(s, new SpecialForms(tokens()).conversion(e)); } )*
    {
        tokens().refuse("COLLATE", "AT TIME ZONE");
        return e;
    }
}

SqlNode Operand(Span s) :
{
    SqlNode e;
    final SqlIdentifier name;
}
{
    (
        <UNSIGNED_INTEGER_LITERAL> { return node(s, new Syntax.Numeral(token.image)); }
    |
        <QUOTED_STRING> { return node(s, new Syntax.Text(token.image)); }
    |
        <BINARY_STRING_LITERAL> { return node(s, new Syntax.Bytes(token.image)); }
    |
        <HOOK> { return node(s, new Syntax.Bind(Integer.parseInt(token.image))); }
    |
        <TRUE> { return SqlLiteral.createBoolean(true, getPos()); }
    |
        <FALSE> { return SqlLiteral.createBoolean(false, getPos()); }
    |
        <NULL> { return SqlLiteral.createNull(getPos()); }
    |
        <DEFAULT_VALUE> { return node(s, new Syntax.Default()); }
    |
        e = Case(s)
    |
        <LBRACE> { e = new SpecialForms(tokens()).escape(); } <RBRACE>
    |
        <SPECIAL_FORM> { e = new SpecialForms(tokens()).read(); }
    |
        e = Call()
    |
        name = CompoundIdentifier() {
            e = name;
            if (at(1, "(")) {
                expect("( + )");
                e = node(s, new Syntax.Outer(name));
            }
            take("@!");
            if (at(1, "@")) {
                throw Failure.unsupported("a function or a sequence at a link")
                    .at(s.pos().getColumnNum());
            }
        }
    )
    { return e; }
}

SqlNode Case(Span s) :
{
    SqlNode subject = null, otherwise = null;
    final List<SqlNode> branches = new ArrayList<SqlNode>();
}
{
    <CASE> [ subject = Expression(ExprContext.ACCEPT_SUB_QUERY) ]
    (
        <WHEN> AddExpression(branches, ExprContext.ACCEPT_SUB_QUERY)
        <THEN> AddExpression(branches, ExprContext.ACCEPT_SUB_QUERY)
    )+
    [ <ELSE> otherwise = Expression(ExprContext.ACCEPT_SUB_QUERY) ]
    <END> { return node(s, new Syntax.Case(subject, branches, otherwise)); }
}

SqlNode Call() :
{
}
{
    <FUNCTION_NAME> { return new CallParser(tokens()).call(); }
}

SqlOperator BinaryRowOperator() :
{
}
{
    <EQ> { return SqlStdOperatorTable.EQUALS; }
|   <NE> { return SqlStdOperatorTable.NOT_EQUALS; }
|   <LT> { return SqlStdOperatorTable.LESS_THAN; }
|   <LE> { return SqlStdOperatorTable.LESS_THAN_OR_EQUAL; }
|   <GT> { return SqlStdOperatorTable.GREATER_THAN; }
|   <GE> { return SqlStdOperatorTable.GREATER_THAN_OR_EQUAL; }
|   <PLUS> { return SqlStdOperatorTable.PLUS; }
|   <MINUS> { return SqlStdOperatorTable.MINUS; }
|   <STAR> { return SqlStdOperatorTable.MULTIPLY; }
|   <SLASH> { return SqlStdOperatorTable.DIVIDE; }
|   <PERCENT_REMAINDER> { return SqlStdOperatorTable.PERCENT_REMAINDER; }
|   <AND> { return SqlStdOperatorTable.AND; }
|   <OR> { return SqlStdOperatorTable.OR; }
|   <OTHER_OPERATOR> { return Syntax.operator(token.image); }
|   LOOKAHEAD(2) <IS> <DISTINCT> <FROM> { return SqlStdOperatorTable.IS_DISTINCT_FROM; }
|   <IS> <NOT> <DISTINCT> <FROM> { return SqlStdOperatorTable.IS_NOT_DISTINCT_FROM; }
}
