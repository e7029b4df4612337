<#-- A production in these files that has the name of one in Calcite's template replaces
     it, and must be listed in the pom's parser.replaced property. -->

SqlSelect SqlSelect() :
{
    final Span s;
    final SqlNodeList hints = new SqlNodeList(SqlParserPos.ZERO);
    final SqlNodeList keywords = new SqlNodeList(SqlParserPos.ZERO);
    final List<SqlNode> items = new ArrayList<SqlNode>();
    SqlLiteral keyword;
    SqlNode from = null, where = null, having = null, qualify = null;
    SqlNodeList groupBy = null, windows = null;
}
{
    <SELECT> {
        s = span();
        final String comment = tokens().hints();
        List<SqlNode> distinctOn = ImmutableList.of();
    }
    [
        LOOKAHEAD(2)
        <DISTINCT> <ON> distinctOn = ParenthesizedQueryOrCommaList(ExprContext.ACCEPT_SUB_QUERY)
    |
        keyword = AllOrDistinct() { keywords.add(keyword); }
    ]
    { hints.add(node(s, new Syntax.Head(comment, distinctOn))); }
    AddSelectItem(items) ( LOOKAHEAD(1) <COMMA> AddSelectItem(items) )*
    { tokens().refuse("INTO"); }
    [ <FROM> from = FromClause() ]
    [ where = Where() ]
    { tokens().refuse("CONNECT BY", "START WITH"); }
    [ LOOKAHEAD(1) groupBy = GroupBy() ]
    [ having = Having() ]
    <#-- Oracle lets HAVING come first. -->
    [ LOOKAHEAD({ groupBy == null && getToken(1).kind == GROUP }) groupBy = GroupBy() ]
    { tokens().refuse("MODEL", "WITH ROLLUP"); }
    [ windows = Window() ]
    [ qualify = Qualify() ]
    {
        return new SqlSelect(s.end(this), keywords, new SqlNodeList(items, s.pos()), from, where,
            groupBy, having, windows, qualify, null, null, null, hints);
    }
}

void AddSelectItem(List<SqlNode> items) :
{
    final int start = tokens().peek().start();
    final SqlNode item;
}
{
    <STAR> { items.add(SqlIdentifier.star(getPos())); }
|
    item = Expression(ExprContext.ACCEPT_SUB_QUERY) {
        final String text = tokens().textFrom(start);
        final Name name = take("AS") ? tokens().anyWord() : tokens().optionalName();
        items.add(node(Span.of(item), new Syntax.Item(item, name, text)));
    }
}

SqlNode OrderByLimitOpt(SqlNode query) :
{
    SqlNodeList order = null;
    SqlNode offset = null, limit = null;
}
{
    [ LOOKAHEAD(1) order = OrderBy(true) ]
    [
        LOOKAHEAD(1)
        <LIMIT>
        (
            <ALL>
        |
            limit = Expression(ExprContext.ACCEPT_SUB_QUERY)
            [
                LOOKAHEAD({ getToken(1).kind == COMMA && query.isA(SqlKind.QUERY) })
                <COMMA> { offset = limit; } limit = Expression(ExprContext.ACCEPT_SUB_QUERY)
            ]
        )
    ]
    [
        LOOKAHEAD({ offset == null && getToken(1).kind == OFFSET })
        <OFFSET> offset = Expression(ExprContext.ACCEPT_SUB_QUERY) { tokens().takeAny("ROW", "ROWS"); }
    ]
    [
        LOOKAHEAD({ limit == null && (getToken(1).kind == LIMIT || getToken(1).kind == FETCH) })
        (
            <LIMIT> ( <ALL> | limit = Expression(ExprContext.ACCEPT_SUB_QUERY) )
        |
            <FETCH> { tokens().expectAny("FIRST", "NEXT"); }
            {
                limit = at(1, "ROW") || at(1, "ROWS")
                    ? node(span(), new Syntax.Numeral("1"))
                    : WholeExpression();
                tokens().refuse("PERCENT");
                tokens().expectAny("ROW", "ROWS");
                if (tokens().expectAny("ONLY", "WITH TIES").equals("WITH TIES")) {
                    limit = node(Span.of(limit), new Syntax.WithTies(limit));
                }
            }
        )
    ]
    {
        tokens().refuse("FOR UPDATE", "FOR SHARE");
        return order == null && offset == null && limit == null
            ? query
            : new SqlOrderBy(query.getParserPosition(), query,
                Util.first(order, SqlNodeList.EMPTY), offset, limit);
    }
}

void AddOrderItem(List<SqlNode> keys) :
{
    final SqlNode value;
}
{
    value = Expression(ExprContext.ACCEPT_SUB_QUERY) {
        final boolean descending = !take("ASC") && take("DESC");
        final boolean nullsFirst =
            take("NULLS") ? tokens().expectAny("FIRST", "LAST").equals("FIRST") : descending;
        keys.add(node(Span.of(value), new Syntax.OrderKey(value, descending, nullsFirst)));
    }
}

void AddWithItem(List<SqlWithItem> items, SqlLiteral recursive) :
{
    final SqlIdentifier name;
    SqlNodeList columns = null;
    final SqlNode query;
}
{
    ( <IDENTIFIER> | <QUOTED_IDENTIFIER> | <FUNCTION_NAME> ) {
        name = new SqlIdentifier(token.image, getPos().withQuoting(tokens().lastName().quoted()));
    }
    [ columns = ParenthesizedSimpleIdentifierList() ]
    <AS> { tokens().takeAny("MATERIALIZED", "NOT MATERIALIZED"); }
    <LPAREN> query = OrderedQueryOrExpr(ExprContext.ACCEPT_QUERY) <RPAREN>
    {
        tokens().refuse("SEARCH", "CYCLE");
        items.add(new SqlWithItem(name.getParserPosition(), name, columns, query, recursive));
    }
}

<#-- A comma binds less tightly than JOIN, unlike in Calcite. -->
SqlNode FromClause() :
{
    SqlNode left, right;
}
{
    left = JoinedTables()
    (
        LOOKAHEAD(1)
        <COMMA> { final SqlParserPos pos = getPos(); }
        right = JoinedTables() { left = join(pos, left, false, JoinType.COMMA, right, null); }
    )*
    { return left; }
}

SqlNode JoinedTables() :
{
    SqlNode left;
}
{
    left = TableRef3(ExprContext.ACCEPT_ALL, false) ( left = JoinTable(left) )* { return left; }
}

SqlNode JoinTable(SqlNode left) :
{
    final SqlParserPos pos = tokens().nextPosition();
    final SqlLiteral natural, type;
    final SqlNode right;
    SqlNode condition = null;
}
{
    LOOKAHEAD(2)
    ( <CROSS> | <OUTER> ) { final JoinType applied = token.kind == CROSS ? JoinType.CROSS : JoinType.LEFT; }
    <APPLY> right = TableRef3(ExprContext.ACCEPT_ALL, true) {
        return join(pos, left, false, applied, right, SqlLiteral.createBoolean(true, pos));
    }
|
    natural = Natural() type = JoinType() right = TableRef3(ExprContext.ACCEPT_ALL, false)
    [
        <ON> condition = Expression(ExprContext.ACCEPT_SUB_QUERY)
    |
        <USING> condition = ParenthesizedSimpleIdentifierList()
    ]
    { return join(pos, left, natural.booleanValue(), type.symbolValue(JoinType.class), right, condition); }
}

JAVACODE SqlNode join(SqlParserPos pos, SqlNode left, boolean natural, JoinType type, SqlNode right,
        SqlNode condition) {
    final JoinConditionType form = condition == null
        ? JoinConditionType.NONE
        : condition instanceof SqlNodeList ? JoinConditionType.USING : JoinConditionType.ON;
    return new SqlJoin(pos, left, SqlLiteral.createBoolean(natural, pos), type.symbol(pos), right,
        form.symbol(pos), condition);
}

SqlNode TableRef3(ExprContext context, boolean lateral) :
{
    final Span s = Span.of(tokens().nextPosition());
    SqlNode source;
}
{
    [ <LATERAL> { lateral = true; } ]
    (
        <LPAREN> { source = tokens().atQuery() ? WholeQuery() : FromClause(); } <RPAREN>
    |
        <TABLE> <LPAREN> source = Operand(Span.of(tokens().nextPosition())) <RPAREN>
    |
        <QUOTED_STRING> {
            final String path = token.image;
            source = node(s, new Syntax.File(path,
                at(1, "WITH") && at(2, "(") ? tokens().optionList() : ImmutableMap.<String, String>of()));
        }
    |
        source = Call()
    |
        ( <IDENTIFIER> | <QUOTED_IDENTIFIER> ) {
            source = node(s, new Syntax.Table(tokens().restOfObjectName()));
        }
    )
    {
        tokens().refuse("PIVOT", "UNPIVOT", "MATCH_RECOGNIZE", "TABLESAMPLE", "SAMPLE (", "AS OF",
            "PARTITION (", "PARTITION BY", "WITH ORDINALITY");
        final Name alias = take("AS") ? tokens().name() : tokens().optionalName();
        final List<Name> labels = alias == null ? ImmutableList.<Name>of() : tokens().optionalNames();
        return node(s, new Syntax.From(source, lateral, alias, labels));
    }
}
