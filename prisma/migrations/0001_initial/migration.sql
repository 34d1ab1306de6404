-- CreateTable
CREATE TABLE "settings" (
    "name" TEXT NOT NULL,
    "value" TEXT NOT NULL,

    CONSTRAINT "settings_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "metalakes" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "comment" TEXT,
    "revision" INTEGER NOT NULL,
    "nextId" INTEGER NOT NULL,

    CONSTRAINT "metalakes_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "log" (
    "metalakeId" INTEGER NOT NULL,
    "revision" INTEGER NOT NULL,
    "format" INTEGER NOT NULL,
    "actor" TEXT NOT NULL,
    "actorId" INTEGER,
    "route" TEXT NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "message" TEXT,
    "changes" TEXT NOT NULL,

    CONSTRAINT "log_pkey" PRIMARY KEY ("metalakeId","revision")
);

-- CreateTable
CREATE TABLE "users" (
    "metalakeId" INTEGER NOT NULL,
    "id" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "comment" TEXT,
    "enabled" BOOLEAN NOT NULL,

    CONSTRAINT "users_pkey" PRIMARY KEY ("metalakeId","id")
);

-- CreateTable
CREATE TABLE "passwords" (
    "metalakeId" INTEGER NOT NULL,
    "userId" INTEGER NOT NULL,
    "hash" TEXT NOT NULL,

    CONSTRAINT "passwords_pkey" PRIMARY KEY ("metalakeId","userId")
);

-- CreateTable
CREATE TABLE "groups" (
    "metalakeId" INTEGER NOT NULL,
    "id" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "comment" TEXT,

    CONSTRAINT "groups_pkey" PRIMARY KEY ("metalakeId","id")
);

-- CreateTable
CREATE TABLE "roles" (
    "metalakeId" INTEGER NOT NULL,
    "id" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "comment" TEXT,

    CONSTRAINT "roles_pkey" PRIMARY KEY ("metalakeId","id")
);

-- CreateTable
CREATE TABLE "group_users" (
    "metalakeId" INTEGER NOT NULL,
    "fromId" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "toId" INTEGER NOT NULL,

    CONSTRAINT "group_users_pkey" PRIMARY KEY ("metalakeId","fromId","position")
);

-- CreateTable
CREATE TABLE "group_groups" (
    "metalakeId" INTEGER NOT NULL,
    "fromId" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "toId" INTEGER NOT NULL,

    CONSTRAINT "group_groups_pkey" PRIMARY KEY ("metalakeId","fromId","position")
);

-- CreateTable
CREATE TABLE "user_roles" (
    "metalakeId" INTEGER NOT NULL,
    "fromId" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "toId" INTEGER NOT NULL,

    CONSTRAINT "user_roles_pkey" PRIMARY KEY ("metalakeId","fromId","position")
);

-- CreateTable
CREATE TABLE "group_roles" (
    "metalakeId" INTEGER NOT NULL,
    "fromId" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "toId" INTEGER NOT NULL,

    CONSTRAINT "group_roles_pkey" PRIMARY KEY ("metalakeId","fromId","position")
);

-- CreateTable
CREATE TABLE "grants" (
    "metalakeId" INTEGER NOT NULL,
    "roleId" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "type" TEXT NOT NULL,
    "fullName" TEXT,
    "tagId" INTEGER,
    "policyId" INTEGER,
    "allow" TEXT[],
    "deny" TEXT[],
    "comment" TEXT,

    CONSTRAINT "grants_pkey" PRIMARY KEY ("metalakeId","roleId","position")
);

-- CreateTable
CREATE TABLE "tags" (
    "metalakeId" INTEGER NOT NULL,
    "id" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "comment" TEXT,
    "anyValue" BOOLEAN NOT NULL,
    "allowedValues" TEXT[],
    "locked" BOOLEAN NOT NULL,
    "delegated" BOOLEAN NOT NULL,

    CONSTRAINT "tags_pkey" PRIMARY KEY ("metalakeId","id")
);

-- CreateTable
CREATE TABLE "collections" (
    "metalakeId" INTEGER NOT NULL,
    "id" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "comment" TEXT,
    "type" TEXT NOT NULL,

    CONSTRAINT "collections_pkey" PRIMARY KEY ("metalakeId","id")
);

-- CreateTable
CREATE TABLE "collection_edges" (
    "metalakeId" INTEGER NOT NULL,
    "fromId" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "toId" INTEGER NOT NULL,

    CONSTRAINT "collection_edges_pkey" PRIMARY KEY ("metalakeId","fromId","position")
);

-- CreateTable
CREATE TABLE "objects" (
    "metalakeId" INTEGER NOT NULL,
    "id" INTEGER NOT NULL,
    "parentId" INTEGER,
    "type" TEXT NOT NULL,
    "fullName" TEXT NOT NULL,
    "platform" TEXT,
    "comment" TEXT,
    "origins" TEXT[],

    CONSTRAINT "objects_pkey" PRIMARY KEY ("metalakeId","id")
);

-- CreateTable
CREATE TABLE "object_collections" (
    "metalakeId" INTEGER NOT NULL,
    "fromId" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "toId" INTEGER NOT NULL,

    CONSTRAINT "object_collections_pkey" PRIMARY KEY ("metalakeId","fromId","position")
);

-- CreateTable
CREATE TABLE "columns" (
    "metalakeId" INTEGER NOT NULL,
    "objectId" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "dataType" TEXT,
    "comment" TEXT,
    "origins" TEXT[],

    CONSTRAINT "columns_pkey" PRIMARY KEY ("metalakeId","objectId","position")
);

-- CreateTable
CREATE TABLE "assignments" (
    "metalakeId" INTEGER NOT NULL,
    "objectId" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "tagId" INTEGER NOT NULL,
    "values" TEXT[],
    "origins" TEXT[],

    CONSTRAINT "assignments_pkey" PRIMARY KEY ("metalakeId","objectId","position")
);

-- CreateTable
CREATE TABLE "column_assignments" (
    "metalakeId" INTEGER NOT NULL,
    "objectId" INTEGER NOT NULL,
    "columnPosition" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "tagId" INTEGER NOT NULL,
    "values" TEXT[],
    "origins" TEXT[],

    CONSTRAINT "column_assignments_pkey" PRIMARY KEY ("metalakeId","objectId","columnPosition","position")
);

-- CreateTable
CREATE TABLE "owners" (
    "metalakeId" INTEGER NOT NULL,
    "ownedId" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "objectId" INTEGER,
    "collectionId" INTEGER,
    "userId" INTEGER,
    "groupId" INTEGER,
    "type" TEXT NOT NULL,
    "comment" TEXT,
    "origins" TEXT[],

    CONSTRAINT "owners_pkey" PRIMARY KEY ("metalakeId","ownedId","position")
);

-- CreateTable
CREATE TABLE "policies" (
    "metalakeId" INTEGER NOT NULL,
    "id" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "comment" TEXT,
    "type" TEXT NOT NULL,
    "enabled" BOOLEAN NOT NULL,
    "scope" TEXT,
    "validFrom" DOUBLE PRECISION,
    "validUntil" DOUBLE PRECISION,
    "content" JSON NOT NULL,

    CONSTRAINT "policies_pkey" PRIMARY KEY ("metalakeId","id")
);

-- CreateTable
CREATE TABLE "subjects" (
    "metalakeId" INTEGER NOT NULL,
    "policyId" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "excepted" BOOLEAN NOT NULL,
    "userId" INTEGER,
    "groupId" INTEGER,
    "roleId" INTEGER,

    CONSTRAINT "subjects_pkey" PRIMARY KEY ("metalakeId","policyId","position")
);

-- CreateTable
CREATE TABLE "supersedes" (
    "metalakeId" INTEGER NOT NULL,
    "fromId" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "toId" INTEGER NOT NULL,

    CONSTRAINT "supersedes_pkey" PRIMARY KEY ("metalakeId","fromId","position")
);

-- CreateTable
CREATE TABLE "bindings" (
    "metalakeId" INTEGER NOT NULL,
    "policyId" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "tagId" INTEGER,
    "selector" JSON NOT NULL,
    "comment" TEXT,

    CONSTRAINT "bindings_pkey" PRIMARY KEY ("metalakeId","policyId","position")
);

-- CreateTable
CREATE TABLE "tests" (
    "metalakeId" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "content" JSON NOT NULL,

    CONSTRAINT "tests_pkey" PRIMARY KEY ("metalakeId","position")
);

-- CreateIndex
CREATE UNIQUE INDEX "metalakes_name_key" ON "metalakes"("name");

-- CreateIndex
CREATE UNIQUE INDEX "users_name_metalakeId_key" ON "users"("name", "metalakeId");

-- CreateIndex
CREATE UNIQUE INDEX "groups_name_metalakeId_key" ON "groups"("name", "metalakeId");

-- CreateIndex
CREATE UNIQUE INDEX "roles_name_metalakeId_key" ON "roles"("name", "metalakeId");

-- CreateIndex
CREATE INDEX "group_users_toId_metalakeId_idx" ON "group_users"("toId", "metalakeId");

-- CreateIndex
CREATE INDEX "group_groups_toId_metalakeId_idx" ON "group_groups"("toId", "metalakeId");

-- CreateIndex
CREATE INDEX "user_roles_toId_metalakeId_idx" ON "user_roles"("toId", "metalakeId");

-- CreateIndex
CREATE INDEX "group_roles_toId_metalakeId_idx" ON "group_roles"("toId", "metalakeId");

-- CreateIndex
CREATE INDEX "grants_tagId_metalakeId_idx" ON "grants"("tagId", "metalakeId");

-- CreateIndex
CREATE INDEX "grants_policyId_metalakeId_idx" ON "grants"("policyId", "metalakeId");

-- CreateIndex
CREATE UNIQUE INDEX "tags_name_metalakeId_key" ON "tags"("name", "metalakeId");

-- CreateIndex
CREATE UNIQUE INDEX "collections_name_metalakeId_key" ON "collections"("name", "metalakeId");

-- CreateIndex
CREATE INDEX "collection_edges_toId_metalakeId_idx" ON "collection_edges"("toId", "metalakeId");

-- CreateIndex
CREATE INDEX "objects_parentId_metalakeId_idx" ON "objects"("parentId", "metalakeId");

-- CreateIndex
CREATE INDEX "object_collections_toId_metalakeId_idx" ON "object_collections"("toId", "metalakeId");

-- CreateIndex
CREATE INDEX "assignments_tagId_metalakeId_idx" ON "assignments"("tagId", "metalakeId");

-- CreateIndex
CREATE INDEX "column_assignments_tagId_metalakeId_idx" ON "column_assignments"("tagId", "metalakeId");

-- CreateIndex
CREATE INDEX "owners_objectId_metalakeId_idx" ON "owners"("objectId", "metalakeId");

-- CreateIndex
CREATE INDEX "owners_collectionId_metalakeId_idx" ON "owners"("collectionId", "metalakeId");

-- CreateIndex
CREATE INDEX "owners_userId_metalakeId_idx" ON "owners"("userId", "metalakeId");

-- CreateIndex
CREATE INDEX "owners_groupId_metalakeId_idx" ON "owners"("groupId", "metalakeId");

-- CreateIndex
CREATE UNIQUE INDEX "policies_name_metalakeId_key" ON "policies"("name", "metalakeId");

-- CreateIndex
CREATE INDEX "subjects_userId_metalakeId_idx" ON "subjects"("userId", "metalakeId");

-- CreateIndex
CREATE INDEX "subjects_groupId_metalakeId_idx" ON "subjects"("groupId", "metalakeId");

-- CreateIndex
CREATE INDEX "subjects_roleId_metalakeId_idx" ON "subjects"("roleId", "metalakeId");

-- CreateIndex
CREATE INDEX "supersedes_toId_metalakeId_idx" ON "supersedes"("toId", "metalakeId");

-- CreateIndex
CREATE INDEX "bindings_tagId_metalakeId_idx" ON "bindings"("tagId", "metalakeId");

-- AddForeignKey
ALTER TABLE "log" ADD CONSTRAINT "log_metalakeId_fkey" FOREIGN KEY ("metalakeId") REFERENCES "metalakes"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "users" ADD CONSTRAINT "users_metalakeId_fkey" FOREIGN KEY ("metalakeId") REFERENCES "metalakes"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "passwords" ADD CONSTRAINT "passwords_metalakeId_userId_fkey" FOREIGN KEY ("metalakeId", "userId") REFERENCES "users"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "groups" ADD CONSTRAINT "groups_metalakeId_fkey" FOREIGN KEY ("metalakeId") REFERENCES "metalakes"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "roles" ADD CONSTRAINT "roles_metalakeId_fkey" FOREIGN KEY ("metalakeId") REFERENCES "metalakes"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "group_users" ADD CONSTRAINT "group_users_metalakeId_fromId_fkey" FOREIGN KEY ("metalakeId", "fromId") REFERENCES "groups"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "group_users" ADD CONSTRAINT "group_users_metalakeId_toId_fkey" FOREIGN KEY ("metalakeId", "toId") REFERENCES "users"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "group_groups" ADD CONSTRAINT "group_groups_metalakeId_fromId_fkey" FOREIGN KEY ("metalakeId", "fromId") REFERENCES "groups"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "group_groups" ADD CONSTRAINT "group_groups_metalakeId_toId_fkey" FOREIGN KEY ("metalakeId", "toId") REFERENCES "groups"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "user_roles" ADD CONSTRAINT "user_roles_metalakeId_fromId_fkey" FOREIGN KEY ("metalakeId", "fromId") REFERENCES "users"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "user_roles" ADD CONSTRAINT "user_roles_metalakeId_toId_fkey" FOREIGN KEY ("metalakeId", "toId") REFERENCES "roles"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "group_roles" ADD CONSTRAINT "group_roles_metalakeId_fromId_fkey" FOREIGN KEY ("metalakeId", "fromId") REFERENCES "groups"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "group_roles" ADD CONSTRAINT "group_roles_metalakeId_toId_fkey" FOREIGN KEY ("metalakeId", "toId") REFERENCES "roles"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "grants" ADD CONSTRAINT "grants_metalakeId_roleId_fkey" FOREIGN KEY ("metalakeId", "roleId") REFERENCES "roles"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "grants" ADD CONSTRAINT "grants_metalakeId_tagId_fkey" FOREIGN KEY ("metalakeId", "tagId") REFERENCES "tags"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "grants" ADD CONSTRAINT "grants_metalakeId_policyId_fkey" FOREIGN KEY ("metalakeId", "policyId") REFERENCES "policies"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "tags" ADD CONSTRAINT "tags_metalakeId_fkey" FOREIGN KEY ("metalakeId") REFERENCES "metalakes"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "collections" ADD CONSTRAINT "collections_metalakeId_fkey" FOREIGN KEY ("metalakeId") REFERENCES "metalakes"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "collection_edges" ADD CONSTRAINT "collection_edges_metalakeId_fromId_fkey" FOREIGN KEY ("metalakeId", "fromId") REFERENCES "collections"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "collection_edges" ADD CONSTRAINT "collection_edges_metalakeId_toId_fkey" FOREIGN KEY ("metalakeId", "toId") REFERENCES "collections"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "objects" ADD CONSTRAINT "objects_metalakeId_fkey" FOREIGN KEY ("metalakeId") REFERENCES "metalakes"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "objects" ADD CONSTRAINT "objects_metalakeId_parentId_fkey" FOREIGN KEY ("metalakeId", "parentId") REFERENCES "objects"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "object_collections" ADD CONSTRAINT "object_collections_metalakeId_fromId_fkey" FOREIGN KEY ("metalakeId", "fromId") REFERENCES "objects"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "object_collections" ADD CONSTRAINT "object_collections_metalakeId_toId_fkey" FOREIGN KEY ("metalakeId", "toId") REFERENCES "collections"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "columns" ADD CONSTRAINT "columns_metalakeId_objectId_fkey" FOREIGN KEY ("metalakeId", "objectId") REFERENCES "objects"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "assignments" ADD CONSTRAINT "assignments_metalakeId_objectId_fkey" FOREIGN KEY ("metalakeId", "objectId") REFERENCES "objects"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "assignments" ADD CONSTRAINT "assignments_metalakeId_tagId_fkey" FOREIGN KEY ("metalakeId", "tagId") REFERENCES "tags"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "column_assignments" ADD CONSTRAINT "column_assignments_metalakeId_objectId_columnPosition_fkey" FOREIGN KEY ("metalakeId", "objectId", "columnPosition") REFERENCES "columns"("metalakeId", "objectId", "position") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "column_assignments" ADD CONSTRAINT "column_assignments_metalakeId_tagId_fkey" FOREIGN KEY ("metalakeId", "tagId") REFERENCES "tags"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "owners" ADD CONSTRAINT "owners_metalakeId_objectId_fkey" FOREIGN KEY ("metalakeId", "objectId") REFERENCES "objects"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "owners" ADD CONSTRAINT "owners_metalakeId_collectionId_fkey" FOREIGN KEY ("metalakeId", "collectionId") REFERENCES "collections"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "owners" ADD CONSTRAINT "owners_metalakeId_userId_fkey" FOREIGN KEY ("metalakeId", "userId") REFERENCES "users"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "owners" ADD CONSTRAINT "owners_metalakeId_groupId_fkey" FOREIGN KEY ("metalakeId", "groupId") REFERENCES "groups"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "policies" ADD CONSTRAINT "policies_metalakeId_fkey" FOREIGN KEY ("metalakeId") REFERENCES "metalakes"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "subjects" ADD CONSTRAINT "subjects_metalakeId_policyId_fkey" FOREIGN KEY ("metalakeId", "policyId") REFERENCES "policies"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "subjects" ADD CONSTRAINT "subjects_metalakeId_userId_fkey" FOREIGN KEY ("metalakeId", "userId") REFERENCES "users"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "subjects" ADD CONSTRAINT "subjects_metalakeId_groupId_fkey" FOREIGN KEY ("metalakeId", "groupId") REFERENCES "groups"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "subjects" ADD CONSTRAINT "subjects_metalakeId_roleId_fkey" FOREIGN KEY ("metalakeId", "roleId") REFERENCES "roles"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "supersedes" ADD CONSTRAINT "supersedes_metalakeId_fromId_fkey" FOREIGN KEY ("metalakeId", "fromId") REFERENCES "policies"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "supersedes" ADD CONSTRAINT "supersedes_metalakeId_toId_fkey" FOREIGN KEY ("metalakeId", "toId") REFERENCES "policies"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "bindings" ADD CONSTRAINT "bindings_metalakeId_policyId_fkey" FOREIGN KEY ("metalakeId", "policyId") REFERENCES "policies"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "bindings" ADD CONSTRAINT "bindings_metalakeId_tagId_fkey" FOREIGN KEY ("metalakeId", "tagId") REFERENCES "tags"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "tests" ADD CONSTRAINT "tests_metalakeId_fkey" FOREIGN KEY ("metalakeId") REFERENCES "metalakes"("id") ON DELETE CASCADE ON UPDATE CASCADE;
