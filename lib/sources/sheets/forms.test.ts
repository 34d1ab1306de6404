import { describe, expect, it } from 'vitest';
import { csv, facts, factsIn, notesIn } from '../../../test/sheets';
import { describeSheet, readSheet } from '.';

describe('the long form', () => {
  it('gives a row to its deepest filled name', async () => {
    const sheet = `catalog,database,schema,table,column,tag,value,owner,owner_type
lake,,,,,env,prod,,
lake,eu,sales,,,domain,sales,ann,
lake,eu,sales,orders,,certified,,bob,technical owner
lake,eu,sales,orders,email,pii,email,,
lake,eu,sales,orders,email,pii=contact,,,
`;
    expect(await factsIn(sheet)).toEqual([
      'lake #env=prod',
      'lake.eu:sales #domain=sales DATA_STEWARD user ann',
      'lake.eu:sales.orders #certified TECHNICAL_OWNER user bob',
      'lake.eu:sales.orders.email #pii=email #pii=contact',
    ]);
  });

  it.each([
    'Catalog Name,Schema Name,Table Name,Column Name,Tag Name,Tag Value',
    'TABLE_CATALOG,TABLE_SCHEMA,TABLE_NAME,COLUMN_NAME,TAG,VALUE',
    'databaseName,schemaName,tableName,fieldName,tagKey,tagValue',
    'DB,Dataset,Table *,Field,Tag:,Value',
    'catalog,schema,object,column,tag,value',
  ])('knows the headers %s', async (header) => {
    expect(await factsIn(`${header}\nc,s,t,email,pii,email\n`)).toEqual(['c.s.t', 'c.s.t.email #pii=email']);
  });

  it.each([
    ['Full Name,tag\nc.s.t.email,pii\n', undefined],
    ['fqn,column,tag\nc.s.t,email,pii\n', undefined],
    ['table,column,tag\nc.s.t,email,pii\n', undefined],
    ['table,column,tag\ns.t,email,pii\n', 'c'],
    ['object,type,tag\ns.t.email,column,pii\n', 'c'],
    ['schema,table,column,tag\ns,t,email,pii\n', 'c'],
    ['catalog,schema,table,column,tag\nother,s,t,email,pii\n', 'c'],
    ['catalog;schema;table;column;tag\n`c`;"""s""";`t`;"""email""";pii\n', undefined],
    ['object,Tag 1,Tag 2\nc.s.t.email,,pii\n', undefined],
    ['object;tag\n"""c"".""s"".t.email";pii\n', undefined],
  ])('finds the column in %j with the catalog %s', async (sheet, catalog) => {
    expect(await factsIn(sheet, { catalog })).toEqual(['c.s.t', 'c.s.t.email #pii']);
  });

  it('keeps databases apart when the import names the catalog', async () => {
    const sheet = 'database,schema,table,tag\na,s,t,x\nb,s,t,y\n';
    expect(await factsIn(sheet)).toEqual(['a.s.t #x', 'b.s.t #y']);
    expect(await factsIn(sheet, { catalog: 'c' })).toEqual(['c.a:s.t #x', 'c.b:s.t #y']);
  });

  it('takes a dot in a cell for part of the name, and a colon in a schema for nesting', async () => {
    const sheet = 'catalog,schema,table,column,tag\nc,a:b,t.v2,x.y,__proto__\nc,`a:b`,Zoë,<script>,a/b%\nc,,t,,x\n';
    expect(await factsIn(sheet)).toEqual([
      'c.`a:b`.Zoë',
      'c.`a:b`.Zoë.<script> #a/b%',
      'c.a:b.`t.v2`',
      'c.a:b.`t.v2`.`x.y` #__proto__',
      'c.default.t #x',
    ]);
    expect(await notesIn(sheet)).toEqual([
      'warning tags.csv, row 4: The table "t" has no schema, and goes into "default".',
    ]);
  });

  it('reads lists of tags and of owners, and owners that are groups', async () => {
    const sheet = `object,tags,owners,owner group,Business Owner
c.s.t,"a, b=1; c","ann@x.io, group:eng",finance,"Smith, John"
`;
    expect(await factsIn(sheet)).toEqual([
      'c.s.t #a #b=1 #c DATA_STEWARD user ann@x.io DATA_STEWARD group eng BUSINESS_OWNER user Smith, John DATA_STEWARD group finance',
    ]);
  });

  it("does not make a column's owner the table's, and says so once", async () => {
    const sheet = 'object,owner\nc.s.t.a,ann\nc.s.t.b,ann\nc.s.t.b,bob\nc.s.t,bob\n';
    expect(await factsIn(sheet)).toContain('c.s.t DATA_STEWARD user bob');
    expect(await notesIn(sheet)).toEqual([
      expect.stringMatching(/^skipped tags.csv, row 2: A column has no owners.*"ann"/),
    ]);
  });

  it('warns of a name that only looks like another', async () => {
    expect(await notesIn('catalog,schema,table\nc,s,ｏrders\nc,s,orders.\nc,s,Zoë\n')).toEqual([
      expect.stringContaining('row 2: The name "ｏrders"'),
      expect.stringContaining('row 3: The name "orders."'),
    ]);
  });

  it('counts the cells of a column that it does not know', async () => {
    expect(await notesIn('object,tag,Reviewed by\nc.s.t,a,ann\nc.s.u,a,\n')).toEqual([
      'skipped tags.csv, row 1: The column "Reviewed by" is not recognised: 1 cell left out.',
    ]);
  });

  it('names every row that is at fault', async () => {
    const sheet = `catalog,schema,table,column,tag,value,type
c,s,,email,pii,,
,s,t,,pii,,
c,s,t,,,orphan,
c,s,t,,a=b,c,
c,s,t,,,,spreadsheet
c,s,t,,,,SCHEMA
c,s,v,,,,VIEW
c,s,v,,,,TABLE
c,s,t,,pii,#N/A,
,,,,pii,,
`;
    const { faults } = await readSheet(csv(sheet)).catch((refusal) => refusal);
    expect(faults.map(({ message }) => message)).toEqual(
      [
        /row 2: The column "email" has no table/,
        /row 3: "t" has no catalog/,
        /row 4: The value "orphan" has no tag/,
        /row 5: "a=b" cannot be a tag's name/,
        /row 6: "spreadsheet" is no type of object/,
        /row 7: The row's type is "SCHEMA"/,
        /row 9: "c.s.v" is a TABLE here and a VIEW/,
        /row 10: The cell under "value" holds the error #N\/A/,
        /row 11: The row names no object/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
  });
});

describe('the wide form', () => {
  it('takes each other header for a tag', async () => {
    const sheet = `catalog,schema,table,column,type,data_type,description,certified,Sensitivity,domain,group
c,s,v,,MATERIALIZED VIEW,,All orders,YES,public,sales,a
c,s,v,email,,varchar,,x,false,,
c,s,v,id,bigint,,,No,True,,
`;
    expect(await factsIn(sheet)).toEqual([
      'c.s.v VIEW "All orders" #certified #Sensitivity=public #domain=sales #group=a',
      'c.s.v.email (varchar) #certified',
      'c.s.v.id (bigint) #Sensitivity',
    ]);
  });

  it('reads Y and N as flags only in a column of flags, and warns of a value that may mean no', async () => {
    const sheet = 'object,certified,region\nc.s.t,Y,N\nc.s.u,N,S\n';
    expect(await factsIn(sheet)).toEqual(['c.s.t #certified #region=N', 'c.s.u #region=S']);
    expect(await notesIn(sheet)).toEqual([expect.stringContaining('row 2: "N" is taken for a value of "region"')]);
  });

  it("makes no tags of information_schema's other columns", async () => {
    const sheet =
      'table_catalog,table_schema,table_name,column_name,ordinal_position,is_nullable,data_type\nc,s,t,a,1,YES,int\n';
    expect(await factsIn(sheet)).toEqual(['c.s.t', 'c.s.t.a (int)']);
  });
});

describe("a warehouse's export", () => {
  it("reads Snowflake's TAG_REFERENCES by each row's DOMAIN, without what is deleted", async () => {
    const sheet = `TAG_DATABASE,TAG_SCHEMA,TAG_NAME,TAG_VALUE,OBJECT_DATABASE,OBJECT_SCHEMA,OBJECT_NAME,OBJECT_DELETED,DOMAIN,COLUMN_NAME
GOV,TAGS,PII,EMAIL,DB,S,T,NULL,COLUMN,EMAIL
GOV,TAGS,TIER,1,DB,S,T,,TABLE,\\N
GOV,TAGS,TIER,2,DB,,S,,SCHEMA,
GOV,TAGS,TIER,3,,,DB,,DATABASE,
GOV,TAGS,TIER,4,DB,S,OLD,2024-01-01 10:00:00,TABLE,
GOV,TAGS,COST,5,,,WH,,WAREHOUSE,
`;
    expect(await factsIn(sheet)).toEqual([
      'snowflake on snowflake',
      'snowflake.DB #TIER=3',
      'snowflake.DB:S #TIER=2',
      'snowflake.DB:S.T #TIER=1',
      'snowflake.DB:S.T.EMAIL #PII=EMAIL',
    ]);
    expect((await notesIn(sheet)).slice(-2)).toEqual([
      expect.stringMatching(/^skipped tags.csv, row 6: .*deleted/),
      expect.stringMatching(/^skipped tags.csv, row 7: .*"WAREHOUSE"/),
    ]);
  });

  it("reads Databricks' column_tags, whose catalog is the outer schema", async () => {
    const sheet = 'catalog_name,schema_name,table_name,column_name,tag_name,tag_value\nmain,s,t,email,pii,null\n';
    expect(await factsIn(sheet)).toContain('databricks.main:s.t.email #pii');
    expect(await factsIn(sheet, { catalog: 'dbx' })).toContain('dbx.main:s.t.email #pii');
    const mapping = [{ header: 'catalog_name', field: 'catalog' }];
    expect(await factsIn(sheet, { mapping })).toEqual(['main.s.t', 'main.s.t.email #pii']);
  });
});

describe("DataHub's csv-enricher", () => {
  const urn = '"urn:li:dataset:(urn:li:dataPlatform:hive,shop.orders,DEV)"';
  const sheet = `resource,subresource,glossary_terms,tags,owners,ownership_type,ownership_type_urn,description,domain
${urn},,[urn:li:glossaryTerm:Sales],[urn:li:tag:tier:gold|urn:li:tag:a%20b],[urn:li:corpuser:ann|urn:li:corpGroup:eng],CUSTOM,urn:li:ownershipType:architect,Orders,urn:li:domain:Sales
${urn},[version=2.0].[type=struct].address.[type=string].zip,[urn:li:glossaryTerm:Postal],[urn:li:tag:pii],,,,The zip
${urn},address,,[urn:li:tag:geo]
"urn:li:dataset:(urn:li:dataPlatform:kafka,a.b,PROD)",key,,[urn:li:tag:open]
urn:li:container:abc,,,[urn:li:tag:old]
"urn:li:chart:(looker,x)",,,[urn:li:tag:old]
`;

  it('maps urns, owners and collections, and gives a nested field to its column', async () => {
    expect(await factsIn(sheet)).toEqual([
      'hive_dev on hive',
      'hive_dev.shop.orders "Orders" #tier=gold #a b architect user ann architect group eng in Sales in Sales_GLOSSARY_TERM',
      'hive_dev.shop.orders.address #pii #Postal #geo',
      'kafka on kafka',
      'kafka.default.`a.b` TOPIC',
    ]);
    expect(await notesIn(sheet)).toEqual(
      [/row 5: "key" is a field of a TOPIC/, /row 6: The container "abc"/, /row 7: .* is a chart/].map((pattern) =>
        expect.stringMatching(pattern),
      ),
    );
  });

  it('puts a resource where the metadata files of the same import have it', async () => {
    const located = new Map([['urn:li:container:abc', { catalog: 'hive', schemas: ['db'] }]]);
    expect(await factsIn(sheet, { known: { locate: (key) => located.get(key) } })).toContain('hive.db #old');
  });

  it('refuses a resource that is no urn', async () => {
    await expect(factsIn('resource,tags\norders,[urn:li:tag:a]\n')).rejects.toThrow('row 2: "orders" is not an urn');
  });
});

describe('a sheet of people', () => {
  it('reads users, their groups and whether they are enabled', async () => {
    const sheet = 'Full Name,Email,Groups,Status\nAnn Lee,ann@x.io,"eng, ops",Active\nBob Ray,bob@x.io,,Suspended\n';
    const inventory = await readSheet(csv(sheet));
    expect(facts(inventory)).toEqual([
      'group eng: ann@x.io',
      'group ops: ann@x.io',
      'user ann@x.io',
      'user bob@x.io disabled',
    ]);
    expect(inventory.users.get('ann@x.io').comment).toBe('Ann Lee');
  });

  it.each([
    'group,user,parent group\neng,ann,staff\n',
    'group,user,subgroup\neng,ann,\nstaff,,eng\n',
    'group,member,member_type\nstaff,eng,Group\neng,ann,user\n',
    'group,members\nstaff,eng\neng,ann\n',
  ])('nests groups from %j', async (sheet) => {
    expect(await factsIn(sheet)).toEqual(['group eng: ann', 'group staff: [eng]', 'user ann']);
  });

  it('takes a comma under "group" for part of its name', async () => {
    const sheet = 'user;group\nann;Admins, read only\n';
    expect(await factsIn(sheet)).toEqual(['group Admins, read only: ann', 'user ann']);
    expect(await notesIn(sheet)).toEqual([expect.stringContaining('is taken for one group')]);
  });

  it('refuses a status that says neither yes nor no, and a member without a group', async () => {
    await expect(factsIn('user,enabled\nann,perhaps\n')).rejects.toThrow('row 2: "perhaps" does not say');
    await expect(factsIn('group,member\neng,ann\n,bob\n')).rejects.toThrow('row 3: The row names "bob" but no group.');
  });
});

describe('a mapping', () => {
  const file = csv('Datenkatalog\n\nObjekt;Spalte;Stufe;Notiz\nc.s.t;email;hoch;alt\n');
  const mapping = [
    { header: 'objekt', field: 'fullName' },
    { header: 'Spalte', field: 'column' },
    { header: 'Stufe', field: 'tagColumn', tag: 'level' },
    { header: 'Notiz', field: 'ignore' },
  ];

  it('is asked for when no header is known, and the sheet is described all the same', async () => {
    await expect(readSheet(file)).rejects.toThrow('tags.csv, row 3: None of the headers "Objekt", "Spalte"');
    expect(await describeSheet(file)).toEqual([
      {
        name: 'tags.csv',
        headerRow: 3,
        columns: ['Objekt', 'Spalte', 'Stufe', 'Notiz'].map((header) => ({ header, field: 'tagColumn', known: false })),
        rows: [['c.s.t', 'email', 'hoch', 'alt']],
        rowCount: 1,
        problem: expect.stringContaining('None of the headers'),
      },
    ]);
  });

  it('says what each header means', async () => {
    expect(await factsIn(file, { mapping })).toEqual(['c.s.t', 'c.s.t.email #level=hoch']);
    expect(await describeSheet(file, mapping)).toMatchObject([{ form: 'wide', headerRow: 3 }]);
  });

  it("wins over a guess, and one sheet's entry over that for all", async () => {
    const chosen = [
      { header: 'Label', field: 'tag', sheet: 'tags.csv' },
      { header: 'Label', field: 'ignore' },
      { header: 'object', field: 'ignore', sheet: 'other.csv' },
    ];
    expect(await factsIn('object,tag,Label\nc.s.t,a,b\n', { mapping: chosen })).toEqual(['c.s.t #b']);
  });

  it.each([
    ['object,tag,Tag\nc.s.t,a,b\n', 'Two columns, "tag" and "Tag", both mean'],
    ['object,Tag 1,Value 1\nc.s.t,a,b\n', 'The column "Value 1" needs one that says which tag'],
    ['Tabelle,Spalte,Tag\nusers,email,pii\norders,id,pii\n', 'None of the headers "Tabelle"'],
    ['object,Label,value\nc.s.t,a,b\n', 'The column "value" needs one that says which tag'],
    ['catalog,schema,Relation,column\nc,s,t,a\n', 'The column "column" needs one that says which table'],
  ])('is asked for by %j', async (sheet, message) => {
    await expect(factsIn(sheet)).rejects.toThrow(`tags.csv, row 1: ${message}`);
  });
});
