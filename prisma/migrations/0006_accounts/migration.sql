-- AlterTable
ALTER TABLE "users" ADD COLUMN     "service" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "groups" ADD COLUMN     "synced" BOOLEAN NOT NULL DEFAULT false;

-- CreateTable
CREATE TABLE "password_links" (
    "metalakeId" INTEGER NOT NULL,
    "userId" INTEGER NOT NULL,
    "hash" TEXT NOT NULL,
    "expiresAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "password_links_pkey" PRIMARY KEY ("metalakeId","userId")
);

-- CreateTable
CREATE TABLE "identities" (
    "metalakeId" INTEGER NOT NULL,
    "userId" INTEGER NOT NULL,
    "issuer" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "stamp" TEXT NOT NULL,

    CONSTRAINT "identities_pkey" PRIMARY KEY ("metalakeId","userId")
);

-- CreateTable
CREATE TABLE "tokens" (
    "id" SERIAL NOT NULL,
    "metalakeId" INTEGER NOT NULL,
    "userId" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "asAdministrator" BOOLEAN NOT NULL,
    "parentId" INTEGER,
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "expiresAt" TIMESTAMP(3) NOT NULL,
    "lastUsedAt" TIMESTAMP(3),

    CONSTRAINT "tokens_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "sessions" (
    "hash" TEXT NOT NULL,
    "expiresAt" TIMESTAMP(3) NOT NULL,
    "linkUntil" TIMESTAMP(3),

    CONSTRAINT "sessions_pkey" PRIMARY KEY ("hash")
);

-- CreateTable
CREATE TABLE "attempts" (
    "key" TEXT NOT NULL,
    "count" INTEGER NOT NULL,
    "until" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "attempts_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "security_events" (
    "id" BIGSERIAL NOT NULL,
    "metalakeId" INTEGER,
    "at" TIMESTAMP(3) NOT NULL,
    "kind" TEXT NOT NULL,
    "actor" TEXT,
    "viaToken" BOOLEAN NOT NULL,
    "user" TEXT,
    "detail" TEXT NOT NULL,

    CONSTRAINT "security_events_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "password_links_hash_key" ON "password_links"("hash");

-- CreateIndex
CREATE UNIQUE INDEX "identities_subject_issuer_metalakeId_key" ON "identities"("subject", "issuer", "metalakeId");

-- CreateIndex
CREATE UNIQUE INDEX "tokens_hash_key" ON "tokens"("hash");

-- CreateIndex
CREATE INDEX "tokens_userId_metalakeId_idx" ON "tokens"("userId", "metalakeId");

-- CreateIndex
CREATE INDEX "tokens_parentId_idx" ON "tokens"("parentId");

-- CreateIndex
CREATE INDEX "sessions_expiresAt_idx" ON "sessions"("expiresAt");

-- CreateIndex
CREATE INDEX "attempts_until_idx" ON "attempts"("until");

-- CreateIndex
CREATE INDEX "security_events_metalakeId_kind_id_idx" ON "security_events"("metalakeId", "kind", "id");

-- CreateIndex
CREATE INDEX "security_events_at_idx" ON "security_events"("at");

-- AddForeignKey
ALTER TABLE "password_links" ADD CONSTRAINT "password_links_metalakeId_userId_fkey" FOREIGN KEY ("metalakeId", "userId") REFERENCES "users"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "identities" ADD CONSTRAINT "identities_metalakeId_userId_fkey" FOREIGN KEY ("metalakeId", "userId") REFERENCES "users"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "tokens" ADD CONSTRAINT "tokens_metalakeId_userId_fkey" FOREIGN KEY ("metalakeId", "userId") REFERENCES "users"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "tokens" ADD CONSTRAINT "tokens_parentId_fkey" FOREIGN KEY ("parentId") REFERENCES "tokens"("id") ON DELETE CASCADE ON UPDATE CASCADE;
